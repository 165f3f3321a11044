"""`python -m trainview` is the `trainview` command."""

from trainview.cli.main import main

if __name__ == "__main__":
    main()
