"""Rough proportions of quadrupeds, which are blended and jittered. The trunk is 1 long."""

from types import SimpleNamespace

import numpy as np

# Radii: chest, rump, thigh, shank, throat, skull, snout, brush (the tail's). `digits` is 0 for
# a hoof, 1 for a paw and 2 for a flat foot; `carry` is the neck's pitch; `crouch` is in degrees.
TABLE = """
name     chest rump leg  thigh shank digits crouch neck carry throat skull muzzle snout ear tail brush hump horn fur
horse    .33   .31  1.25 .11   .042  0      22     .72  42    .14    .13   .42    .075  .15 .85  .08   0    0    .1
deer     .27   .26  1.25 .085  .028  0      28     .60  55    .10    .115  .27    .045  .22 .18  .045  0    .7   .15
cow      .38   .35  1.0  .12   .052  0      18     .45  12    .20    .16   .33    .10   .17 .80  .025  0    .3   .1
goat     .33   .31  1.0  .10   .04   0      24     .48  42    .15    .14   .24    .06   .20 .18  .045  0    .45  .6
camel    .38   .31  1.6  .11   .05   .5     17     1.1  28    .13    .125  .33    .075  .07 .50  .035  .33  0    .5
giraffe  .37   .31  1.9  .11   .045  0      14     1.7  58    .10    .12   .33    .055  .17 .80  .02   0    .15  .05
dog      .29   .22  1.0  .10   .05   1      33     .42  45    .15    .17   .26    .07   .20 .65  .045  0    0    .3
retriever .33  .27  .92  .12   .062  1      30     .40  35    .20    .19   .25    .085  .26 .70  .08   0    0    .8
hound    .27   .17  1.15 .085  .036  1      36     .48  48    .11    .125  .28    .048  .14 .75  .025  0    0    .05
terrier  .32   .28  .62  .115  .07   1      32     .36  55    .20    .23   .22    .10   .21 .38  .055  0    0    .9
pug      .38   .30  .85  .13   .075  1      26     .32  50    .26    .27   .10    .14   .17 .25  .05   0    0    .1
fox      .22   .20  .75  .08   .036  1      38     .34  28    .14    .145  .22    .04   .19 .85  .11   0    0    .6
cat      .22   .22  .76  .095  .048  1      40     .28  28    .14    .165  .07    .075  .14 .90  .042  0    0    .4
lion     .28   .22  .85  .125  .066  1      32     .38  18    .20    .18   .16    .10   .08 .95  .032  0    0    .2
bear     .40   .41  .92  .19   .115  2      17     .42  0     .26    .21   .22    .085  .09 .06  .05   .1   0    .9
pig      .37   .37  .66  .125  .055  0      22     .28  -3    .29    .22   .28    .085  .20 .22  .017  0    0    .05
rhino    .42   .41  .80  .16   .10   .3     14     .35  -5    .29    .22   .38    .14   .16 .40  .022  .05  0    0
elephant .52   .50  1.25 .20   .135  .3     8      .35  18    .36    .33   .20    .15   .50 .70  .025  0    0    0
rabbit   .36   .46  .62  .14   .055  2      55     .30  45    .24    .25   .14    .11   .55 .10  .10   0    0    .6
rodent   .29   .35  .48  .11   .035  2      52     .25  15    .21    .20   .19    .06   .13 1.2  .04   0    0    .5
lizard   .18   .18  .40  .07   .045  2      50     .28  12    .13    .13   .30    .065  0   1.4  .11   0    0    0
"""  # noqa: E501
HEADINGS, *ROWS = (line.split()[1:] for line in TABLE.strip().splitlines())
SPECIES = np.array(ROWS, float)


def random_species(rng: np.random.Generator) -> SimpleNamespace:
    one, other = SPECIES[rng.integers(len(SPECIES), size=2)]
    values = (one + (other - one) * rng.uniform(0, 0.65) ** 2) * rng.lognormal(0, 0.11, len(one))
    return SimpleNamespace(**dict(zip(HEADINGS, values, strict=True)))
