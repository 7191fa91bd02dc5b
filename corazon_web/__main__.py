from corazon_web.cli import main

main()
