import contextlib
import io

from ledger.cli import main


def words(command, *args):
    """What a command prints for the example journal: the words of each line, without the table's rules."""
    with contextlib.redirect_stdout(io.StringIO()) as out:
        main([command, "examples/household.journal", *args])
    return [line.split() for line in out.getvalue().splitlines() if line.strip("- ")]
