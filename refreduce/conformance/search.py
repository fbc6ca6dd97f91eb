def search(session):
    pass
