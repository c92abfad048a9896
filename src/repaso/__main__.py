from repaso.cli import main

main()
