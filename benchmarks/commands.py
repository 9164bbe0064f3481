COMMANDS = []


def write_inputs(folder): ...
