# The audit's targets. Each part ends with the verdicts that its runs can give.

for part, products in AUDIT_PRODUCTS.items():

    rule:
        name:
            f"audit_{part}"
        input:
            products,
            PART_LEDGER.replace("{part}", part),


rule audit:
    input:
        list(AUDIT_PRODUCTS.values()),
        LEDGER,
