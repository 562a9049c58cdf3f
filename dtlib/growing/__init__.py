"""The array machinery behind `grow` and `Tree.predict`. No lesson needs you to read it.

Why it does not look like the textbook
--------------------------------------
The textbook grows one node at a time: count its rows, score each attribute, choose the best,
divide the rows, and recurse. In Python, a large tree then spends its time on calls, several for
each attribute at each of thousands of small nodes. This package takes the same steps and finds
the same tree, but takes each step for all the nodes of one depth at once. So the number of NumPy
calls grows with the depth of the tree, not with its nodes. ID3, C4.5, CART and the rest are this
one grower with different settings (see `dtlib.methods`).

The words
---------
code    A value's place among its column's sorted values, or -1 if it is missing. Outlook's
        Overcast, Rain and Sunny are 0, 1 and 2. `Data` is the whole table as codes.
layer   The nodes of one depth. A `Layer` lists which row is in which node.
weight  How much of a row is in a node. It is 1, until a test meets a missing value and
        shares the row among its branches. Where few different rows are possible, one row
        stands for all its copies, and starts with their number as its weight.
cell    The rows of one node that have one value of one attribute.
run     The cells of one attribute at one node, in order of value. Runs lie end to end in one
        array, a `Tally`, so that one call can add up every run.

A comment such as [attribute, node] names the axes of an array.

One turn of the loop, at PlayTennis's second layer
--------------------------------------------------
The root has tested Outlook, so the layer has three nodes: Overcast, Rain and Sunny.

1. `summarise` counts each node's (No, Yes): (0, 4), (2, 3) and (3, 2). Each becomes a leaf.
2. `may_split` drops Overcast, whose rows agree.
3. `tally` counts the cells of every attribute at both nodes. Wind has two runs:

       node     Rain              Sunny
       cell     Strong   Weak     Strong   Weak
       No       2        0        1        2
       Yes      0        3        1        1

4. `score` turns each run into a gain: for Wind, 0.971 at Rain and 0.020 at Sunny. It is the gain
   of `dtlib.formulas`, rearranged in `weigh` to need no shares. For a numeric attribute, the
   running totals along a run are the left side of every threshold.
5. `choose` takes each node's best attribute: Wind at Rain, and Humidity at Sunny.
6. `descend` moves the rows to the four children, which are the next layer.

When no node splits, `link` replaces each leaf that got a test by a node with its children.

The files, in the order to read them
------------------------------------
layers        `Data` and `Layer`; steps 1 and 6
grower        the loop; steps 2 and 5
tallies       step 3
scores        step 4
many_classes  a shorter way through steps 3 and 4, for Gini with many classes
c45           the rules of thumb that C4.5 adds to steps 4 and 5
refitting     sends the training rows down a finished tree, for pruning and `Tree.gains`
routing       sends new rows down a finished tree, all of them one step at a time
"""
