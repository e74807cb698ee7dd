from cli.desktop import main

main()
