"""`refreduce explain MODEL DATA`: find the row, and trace what the model does with it."""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Iterator

from ..data.labels import LabelColumn
from ..data.sources import Source, open_source
from ..data.stream import Row, stream_rows
from ..data.texts import counted, is_missing_text, listed, tidy, unify_queries
from ..estimators.ranker import Ranker
from ..estimators.table_model import TableModel
from ..estimators.trace_decision import FEW_FEATURES
from ..estimators.trace_layout import Block, Section, Table, spelled
from ..estimators.traces import Trace, relabelling
from ..spec.errors import RefreduceError
from ..spec.preparation import NumberColumn
from .data_options import counting_number, read_options
from .printing import show_notices
from .results import at_line, load_model


def add_row_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("with a model").add_argument
    add("--row", metavar="N", type=counting_number, help="the row of DATA, from 1 (default: 1)")
    add("--training-sets", action="store_true", help="also show DATA relabelled for each learner")
    add("--query", metavar="COL", help="a ranker's column that groups rows (default: qid or query)")


def trace_row(args: argparse.Namespace) -> Trace:
    """Trace the row's prediction or, for a ranker, the ordering of the row's query."""
    model = load_model(args.model)
    ranking, number = isinstance(model.estimator, Ranker), args.row or 1
    if ranking and args.training_sets:
        raise RefreduceError("unknown-option", "--training-sets is for a classifier, not a ranker")
    notices: list[str] = []
    source = open_source(args.data, read_options(args).encoding)
    stream = _rows(args, source, model, ranking, notices)
    rows = list(stream) if ranking or args.training_sets else []
    row = _row_at(number, rows or stream, source.name)
    if ranking:
        trace, sections = _trace_query(args, model, rows, row)
    else:
        with at_line(args.data, row.line):
            trace = model.estimator.explain(model.preparation.prepare(row.cells))
        sections = [Section(f"Row {number} of {source.name} (line {row.line})", _about(model, row))]
    facts = {"row": number, "line": row.line, **trace.facts}
    if args.training_sets:
        column = LabelColumn(source, model.label or "", args.exact_text, False, notices)
        sets = _training_sets(model, rows, column)
        facts["training_sets"], sections = sets.facts, sets.steps + sections
    show_notices(notices + model.preparation.notices())
    return Trace(facts, sections + trace.steps)


def _rows(
    args: argparse.Namespace, source: Source, model: TableModel, ranking: bool, notices: list[str]
) -> Iterator[Row]:
    """Stream the rows, with their labels if DATA has the model's label column."""
    options, names, levels = read_options(args), model.preparation.names, model.preparation.levels
    labelled = options._replace(label=options.label or model.label)
    if labelled.label and not ranking:
        try:
            head = source._replace(lines=iter(source.head))
            next(stream_rows(head, names, levels, labelled, [], labelled=True), None)
            return stream_rows(source, names, levels, labelled, notices, labelled=True)
        except RefreduceError:
            pass  # any other fault is met again below
    return stream_rows(source, names, levels, options, notices, ranking=ranking)


def _row_at(number: int, rows: Iterable[Row], path: str) -> Row:
    count = 0
    for count, row in enumerate(rows, 1):
        if count == number:
            return row
    message = f"--row is {number}, but {path} has {counted(count, 'row')} of data"
    raise RefreduceError("bad-value", message)


def _about(model: TableModel, row: Row) -> list[Block]:
    columns = model.preparation.columns
    cells = ["missing" if cell is None else str(cell).removesuffix(".0") for cell in row.cells]
    blocks: list[Block] = [listed([f"{c.name}={cell}" for c, cell in zip(columns, cells)], 20)]
    if not is_missing_text(tidy(row.label)):
        blocks.append(f"Its label in the file is {tidy(row.label)}.")
    numbers = [column for column in columns if isinstance(column, NumberColumn)]
    if any((column.centre, column.scale) != (0, 1) for column in numbers):
        blocks.append("The learners see each number standardised: (value - mean) / spread.")
        if len(columns) <= FEW_FEATURES:
            rows = [[one.name, *spelled([one.centre, one.scale])] for one in numbers]
            blocks.append(Table(["column", "mean", "spread"], rows))
    return blocks


def _trace_query(
    args: argparse.Namespace, model: TableModel, rows: list[Row], row: Row
) -> tuple[Trace, list[Section]]:
    queries = unify_queries([one.query for one in rows], args.exact_text, [])
    items = [one for one, query in zip(rows, queries) if query == queries[(args.row or 1) - 1]]
    trace = model.estimator.explain(model.preparation.transform(one.cells for one in items))
    trace.facts.update(query=row.query, lines=[one.line for one in items])
    title = f"Query {row.query} of {args.data}" if row.query else f"All the rows of {args.data}"
    lines = listed([str(one.line) for one in items], 40)
    text = f"Its items are on lines {lines}. Row {args.row or 1} is at position {items.index(row)}."
    return trace, [Section(title, [text])]


def _training_sets(model: TableModel, rows: list[Row], column: LabelColumn) -> Trace:
    classes = model.estimator.classes_
    for row in rows:
        column.add(row.line, row.label, "", 0)
    labels = list(filter(set(classes).__contains__, column.like(classes)))
    if not labels:
        column.notices.append("DATA has none of the model's labels, so each class gets one row")
    return relabelling(model.estimator.rule_, classes, labels or classes)
