# A player for a tournament: zug match tic-tac-toe random "exec:python3 bots/first_steps.py"
import json
import random
import sys

for line in sys.stdin:
    turn = json.loads(line)  # keys: mover, state, position, moves
    move = random.choice(turn["moves"])  # choose more wisely here
    print(move, flush=True)
