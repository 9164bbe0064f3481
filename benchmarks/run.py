"""Run the benchmarks and print them as Markdown. Any words given select rows by name."""

import multiprocessing
import sys
import tempfile

from commands import COMMANDS, write_inputs
from measure import of_command
from races import SHAPLEY, races


def main(words: list[str]) -> None:
    def wanted(name: str) -> bool:
        return all(word in name for word in words)

    print("| work | ours | compared with | speed-up | target |\n|---|---|---|---|---|")
    for race in (race for race in races() if wanted(race.work)):
        ours, peers = race.ours(), {name: run() for name, run in race.peers.items()}
        factor = min(cost.seconds for cost in peers.values()) / ours.seconds
        listed = "; ".join(f"{name} {cost}" for name, cost in peers.items())
        target = f"{race.target:g}×" + ", missed" * (factor < race.target)
        print(f"| {race.work} | {ours} | {listed} | {factor:.3g}× | {target} |", flush=True)

    if lines := list(filter(wanted, COMMANDS)):
        print("\n| command | cost |\n|---|---|")
        with tempfile.TemporaryDirectory() as folder:
            # In a child, because a command's peak memory starts from that of this process.
            writer = multiprocessing.Process(target=write_inputs, args=[folder])
            writer.start()
            writer.join()
            for line in lines:
                cost = of_command([SHAPLEY, *line.split()[1:]], folder)
                print(f"| `{line}` | {cost} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
