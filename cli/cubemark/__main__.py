from cubemark.main import main

main()
