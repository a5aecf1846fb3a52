"""Compiles the operators. `python build.py ...` is `ms-custom-ops build ...`."""

import sys

if __name__ == "__main__":
    try:
        from ms_custom_ops._cli import main
    except ModuleNotFoundError as error:
        sys.exit(f"build.py needs the module {error.name}: run `make build`, or `pip install .` first")
    sys.exit(main(["build", *sys.argv[1:]]))
