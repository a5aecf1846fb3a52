"""The ms-custom-ops command. It exits with 0, with 1 for findings or failures, or with 2 for a wrong call."""

from __future__ import annotations

import argparse
import io
import os
import sys
from collections.abc import Sequence

from ms_custom_ops import __version__
from ms_custom_ops._cli import build, check, doctor, editor, listing, new, profile, prune, run
from ms_custom_ops._cli.interrupts import INTERRUPTED, ending_on_interrupt

# Each has a docstring, add_arguments(parser) and run(arguments), which returns the exit status.
_COMMANDS = {
    "build": build,
    "list": listing,
    "doctor": doctor,
    "prune": prune,
    "check": check,
    "new": new,
    "editor": editor,
    "profile": profile,
    "run": run,
}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="ms-custom-ops", description="Build and test operators written in Ascend C.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, module in _COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__, allow_abbrev=False)
        module.add_arguments(command)
        if module is not run:
            command.add_argument("--json", action="store_true", help="print the report as JSON")
    words, program_arguments = run.split_off_arguments(sys.argv[1:] if argv is None else list(argv))
    arguments = parser.parse_args(new.with_formula_attached(words))
    arguments.program_arguments = program_arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a report quotes users' text, which the locale may lack
    try:
        with ending_on_interrupt():
            status = _COMMANDS[arguments.command].run(arguments)
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
        return 1
    except (TypeError, ValueError, RuntimeError, MemoryError, OSError) as error:
        print(f"ms-custom-ops: {error}", file=sys.stderr)
        return 2 if isinstance(error, (TypeError, ValueError)) else 1
    except KeyboardInterrupt:
        return INTERRUPTED
    return status
