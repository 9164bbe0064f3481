"""`python -m shapley` is the `shapley` program."""

from shapley.commands.program import main

if __name__ == "__main__":
    main()
