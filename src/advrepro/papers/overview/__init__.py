"""The four figures that carry the report. Each draws on the runs of other items."""
