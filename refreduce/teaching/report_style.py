"""The report's style sheet: for a desktop, a phone and paper."""

STYLE = """
* { box-sizing: border-box; }
html { color-scheme: only light; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2127; background: #fff;
  max-width: 1140px; margin: 0 auto; padding: 16px 20px 40px; overflow-wrap: break-word; }
h1 { font-size: 1.6em; line-height: 1.2; margin: .5em 0; }
h2 { font-size: 1.25em; margin: 1.6em 0 .5em; padding-top: .7em; border-top: 1px solid #d5d9de; }
h3 { font-size: 1.05em; margin: 1em 0 .3em; }
h4 { font-size: 1em; margin: .6em 0 .3em; }
h3 code, h4 code { font-weight: 400; color: #59636e; font-size: .85em; }
p { margin: .35em 0; max-width: 62em; }
header table { margin: .8em 0; }
.note { color: #4a535d; font-size: .92em; }
footer { margin-top: 3em; }
summary { cursor: pointer; color: #0072b2; }

table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin: .3em 0; }
section table { font-size: .87em; }
th, td { padding: .15em .5em; vertical-align: top; }
th { font-weight: 600; vertical-align: bottom; }
thead th { border-bottom: 1px solid #59636e; }
table:not(.confusion) tbody tr:nth-child(even) { background: #f3f4f6; }
.confusion th, .confusion td { text-align: center; min-width: 2.3em; padding: .25em .3em; }
.confusion td { border: 1px solid #e4e7ea; }
.confusion td:last-child { border: 0; }
.confusion th:first-child { text-align: right; white-space: nowrap;
  position: sticky; left: 0; background: #fff; }
.confusion .right { font-weight: 700; }
.confusion.large { font-size: .8em; }
.confusion.large th, .confusion.large td { padding: .1em .15em; }
.upright { writing-mode: vertical-rl; transform: rotate(180deg); display: inline-block;
  white-space: nowrap; }

.three, .two { display: grid; gap: 0 20px; grid-template-columns: repeat(3, minmax(0, 1fr)); }
.two { grid-template-columns: repeat(2, minmax(0, 1fr)); }
.stacked { columns: 2 26em; column-gap: 20px; }
.stacked > div { break-inside: avoid; display: flow-root; }
.flow, .steps { display: flex; flex-wrap: wrap; gap: 4px 36px; align-items: flex-start; }
.flow > *, .steps > * { max-width: 100%; }
.steps p { max-width: 21em; }
.wide { overflow-x: auto; }
.graphs figure { max-width: 470px; }
figure { margin: .4em 0; }
figcaption { font-weight: 600; margin-bottom: .25em; }
.panels figcaption { padding-left: 11%; font-size: .95em; }
.legend { display: flex; flex-wrap: wrap; gap: 4px 14px; list-style: none; padding: 0; }
.legend li { display: flex; align-items: center; gap: 5px; overflow-wrap: anywhere; }
.legend svg { width: 22px; flex: none; }

svg { display: block; width: 100%; max-width: 100%; font-size: 12px; fill: #1c2127; }
.region { fill-rule: evenodd; stroke: #fff; stroke-width: 1; stroke-linejoin: round; }
.name { font-weight: 700; paint-order: stroke; stroke: #fff; stroke-width: 3;
  stroke-linejoin: round; }
.axis, .small { font-size: 11px; fill: #4a535d; }
.axis path { stroke: #59636e; }

@media screen and (max-width: 760px) {
  body { padding: 8px 12px 24px; }
  header table, section table { font-size: .8em; }
  th, td { padding: .15em .25em; }
  .three, .two { grid-template-columns: minmax(0, 1fr); }
  .panels figure { max-width: 460px; }
}
@page { margin: 14mm; }
@media print {
  body { font-size: 8.5pt; padding: 0; }
  div { overflow: visible !important; }
  h2, h3, h4, h2 + p, .legend { break-after: avoid; }
  section, figure, tr, .two > div, .steps > div, .panels { break-inside: avoid; }
  section:last-of-type { break-before: page; break-inside: auto; }
  footer { margin-top: .5em; }
  .three, .two { column-gap: 12px; }
  .flow, .steps { column-gap: 16px; }
  .trace { display: inline-block; width: 100%; }
  .steps p { max-width: 18em; }
  .wide svg { min-width: 0 !important; zoom: .72; }
  .panels figcaption { font-size: .9em; }
}
"""
