from ledger import journal, reports


def register(text, account):
    return reports.register(journal.parse(text), account)
