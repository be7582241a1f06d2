from instructor.cli import main

main()
