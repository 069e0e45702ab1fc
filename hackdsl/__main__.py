"""`python -m hackdsl`."""

from hackdsl.cli import main

if __name__ == "__main__":
    main()
