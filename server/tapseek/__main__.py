from tapseek.cli.main import main

main(prog_name="tapseek")
