try:
    from examples.llama.command import main

    main()
except ModuleNotFoundError as error:
    raise SystemExit(f"error: this example needs {error.name}. Run: pip install '.[examples]'") from error
