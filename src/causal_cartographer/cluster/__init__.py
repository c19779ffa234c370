"""Run the models on a Dask cluster.

Workers only compute: a model call, the gate over a document, embeddings. All that has a state stays
in the process that was given the command: the atlas, the reply cache, the budget and the counts.
So a run on a cluster takes the same path as any other, and a worker that dies takes nothing along.
"""
