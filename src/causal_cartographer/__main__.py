from causal_cartographer.cli import main

if __name__ == "__main__":
    main()
