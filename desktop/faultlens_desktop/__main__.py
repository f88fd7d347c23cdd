from faultlens_desktop.app.main import main

if __name__ == "__main__":  # the training process imports this module again
    raise SystemExit(main())
