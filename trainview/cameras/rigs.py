"""The table of camera rigs. Distances are in car lengths, from the lead car's centre on the rails."""

from trainview.options.cameras import Rig

DIRECTOR = "director"
OVERVIEW = "overview"
RIGS = {
    "drone": Rig(
        ahead=-9,
        aside=-2,
        above=2.9,
        aim=-2,
        lag=6,
        steady=3,
        fov=44,
        suits=("straight", "hairpin", "meeting"),
    ),
    "cab": Rig(mount="car", ahead=0.46, above=0.22, aim=3, aim_above=0.16, steady=1.4, fov=60, suits=()),
    "chase": Rig(
        mount="rail",
        ahead=-4,
        above=0.62,
        aim=-0.3,
        aim_above=0.2,
        steady=1.2,
        fov=50,
        suits=("straight", "bridge"),
    ),
    "lead": Rig(
        mount="rail",
        ahead=2.5,
        aside=0.34,
        above=0.12,
        aim=-0.2,
        aim_above=0.24,
        steady=0.6,
        fov=34,
        suits=("hairpin", "bridge"),
    ),
    "top": Rig(mount="compass", above=50, lag=4, steady=4, fov=28, suits=("meeting",)),
    "side": Rig(
        aside=-5,
        above=4,
        aim=-1.8,
        lag=4,
        steady=2,
        fov=42,
        portrait_width=1.5,
        suits=("straight", "meeting"),
    ),
    "orbit": Rig(
        mount="compass",
        ahead=7.5,
        above=1.7,
        aim=-1.5,
        lag=2.5,
        steady=2,
        spin=0.6,
        fov=38,
        suits=("straight", "hairpin"),
    ),
    "trackside": Rig(mount="trackside", aim=-0.6, fov=58, suits=("straight", "hairpin", "bridge")),
}
"""The eight that follow a subject. They have keys, and panes in the built-in layouts."""

BUILT_IN_RIGS = RIGS | {OVERVIEW: Rig(mount="course", aside=-1, above=1.5, fov=30, suits=())}
