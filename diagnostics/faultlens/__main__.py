from faultlens.cli.main import main

raise SystemExit(main())
