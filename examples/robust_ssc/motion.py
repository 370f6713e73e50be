"""Segment motion capture into activities, and draw the timeline. Usage: motion.py [PICTURE]"""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from real_sets import cluster, error, form, load, save
from scipy.optimize import linear_sum_assignment

ACTIVITIES = ("jump", "kick", "punch", "walk")
COLOURS = np.array([(230, 159, 0), (0, 114, 178), (213, 94, 0), (204, 221, 238)]) / 255
FRAME_RATE, STRIDE, ROOT_CHANNELS = 120, 10, 6
METHODS = {
    "Dantzig": form("dantzig"),
    "Dantzig, noise 0.25": form("dantzig", robust_noise=0.25),
    "Two-step": form("two-step"),
    "Two-step, noise 0.03": form("two-step", robust_noise=0.03),
    "Default RoGSuRe": {},
}

# Where the person stands and faces says nothing about the activity.
channels, truth = load("mocap86_01")
poses, truth = channels[::STRIDE, ROOT_CHANNELS:], truth[::STRIDE]

timelines = {"Published labels": truth}
for name, options in METHODS.items():
    labels = cluster(poses, len(ACTIVITIES), **options)
    overlap = np.histogram2d(labels, truth, np.arange(len(ACTIVITIES) + 1))[0]
    activity = linear_sum_assignment(overlap, maximize=True)[1]
    caption = f"{name}: {error(truth, labels):.1f}% wrong"
    timelines[caption] = activity[labels]
    print(caption)

figure = Figure(figsize=(9, 3.2), layout="constrained")
axes = figure.subplots()
seconds = len(channels) / FRAME_RATE
for place, timeline in enumerate(timelines.values()):
    extent = (0, seconds, place + 0.4, place - 0.4)
    axes.imshow([COLOURS[timeline]], extent=extent, aspect="auto", interpolation="nearest")
axes.set_yticks(range(len(timelines)), list(timelines))
axes.set(xlabel="Seconds", ylim=(len(timelines) - 0.5, -0.5))
key = [Patch(color=colour, label=name) for colour, name in zip(COLOURS, ACTIVITIES, strict=True)]
figure.legend(handles=key, loc="outside upper right", ncols=len(key), frameon=False)
save(figure, "motion.png")
