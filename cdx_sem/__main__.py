from cdx_sem.cli import main

main()
