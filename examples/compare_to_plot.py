"""From a comparison to a DataFrame and a plot: how often local search solves n queens."""

import knightboard as kb

problems = [kb.Queens(n) for n in (6, 8, 12, 16)]
runs = kb.compare(problems, ["steepest", "steepest,sideways=100"], seeds=100).to_dataframe()
runs["solved"] = runs["status"] == "feasible"
share = runs.pivot_table("solved", index="size", columns="solver")
print(share)
share.plot(marker="o", xlabel="queens", ylabel="share solved").figure.savefig("solved.png")
