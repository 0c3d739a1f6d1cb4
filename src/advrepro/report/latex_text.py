"""Any text as ASCII that pdflatex sets with no package, in its default fonts."""

import re
import unicodedata

from advrepro.core.text import one_line


def _commands(listing: str, form: str) -> dict[str, str]:
    """Each word of `listing` is a character and then the name of its command."""
    return {word[0]: form % word[1:] for word in listing.split()}


# Only commands of LaTeX itself: the libraries' tables also draw on amssymb, T1 and T2A.
GREEK = """
    αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa
    λlambda μmu νnu ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi
    ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega
"""  # noqa: RUF001
MATHS = """
    ℓell ℏhbar ℵaleph ∞infty ∂partial ∇nabla ∆Delta ∅emptyset ∀forall ∃exists ¬neg √surd ∠angle
    ∑sum ∏prod ∫int ±pm ∓mp ×times ÷div ·cdot ⋅cdot ∙bullet ∘circ ∗ast ⋆star ★star ⊕oplus ⊖ominus
    ⊗otimes ⊙odot ∧wedge ∨vee ∩cap ∪cup ∖setminus ≤leq ⩽leq ≦leq ≥geq ⩾geq ≧geq ≠neq ≪ll ≫gg
    ≈approx ∼sim ≃simeq ≅cong ≡equiv ∝propto ≺prec ≻succ ∈in ∉notin ∋ni ⊂subset ⊃supset ⊆subseteq
    ⊇supseteq ⊥perp ⊤top ∣mid ∥parallel ‖Vert ⟨langle ⟩rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil
    ←leftarrow →rightarrow ↔leftrightarrow ↑uparrow ↓downarrow ⇐Leftarrow ⇒Rightarrow
    ⇔Leftrightarrow ↦mapsto ⋯cdots
"""  # noqa: RUF001
TEXT = r"""
    \textbackslash ~textasciitilde ^textasciicircum <textless >textgreater |textbar `textasciigrave
    ßss æae ÆAE œoe ŒOE øo ØO łl ŁL ıi ¡textexclamdown ¿textquestiondown …dots §S ¶P †dag ‡ddag
    •textbullet °textdegree £pounds €texteuro ¥textyen ¢textcent ©copyright ®textregistered
    ™texttrademark ‰textperthousand “textquotedblleft ”textquotedblright ‘textquoteleft
"""  # noqa: RUF001
SET_AS = (
    {character: f"\\{character}" for character in "&%$#_{}"}
    # A row that began with [ or * would be read as an argument of the \\ before it.
    | {character: f"{{{character}}}" for character in "[]*"}
    | _commands(GREEK + MATHS, "$\\%s$")
    | _commands(TEXT, "\\%s{}")
    | _commands("ΑA ΒB ΕE ΖZ ΗH ΙI ΚK ΜM ΝN ΟO ΡP ΤT ΧX οo ‐- ‒-- –-- —--- ’' ‚, „,, ⁄/ ∕/", "%s")  # noqa: RUF001
    | _commands(r"−- ′' «\ll »\gg ‹< ›>", "$%s$")  # noqa: RUF001
)
# By combining mark: the command that puts it on a letter.
ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0331",
        "`'^~=u.\"rHvdcb",
        strict=True,
    )
)
SCRIPTS = {"<super>": "textsuperscript", "<sub>": "textsubscript"}


def escape(text: str) -> str:
    line = unicodedata.normalize("NFC", one_line(text))
    # A hyphen is kept from joining the next into a dash.
    return "".join("-{}" if x[1] else _character(x[0]) for x in re.finditer(r"(-(?=-))|.", line))


def _character(character: str) -> str:
    if character in SET_AS or character.isascii():
        return SET_AS.get(character, character)
    base, *marks = list(unicodedata.normalize("NFD", character))
    if base.isascii() and marks and all(mark in ACCENTS for mark in marks):
        for mark in marks:
            base = f"\\{ACCENTS[mark]}{{{base}}}"
        return base
    # Such as a superscript, a ligature, a fraction, the micro sign or a bold letter.
    plain = unicodedata.normalize("NFKC", character)
    if plain != character and all(each in SET_AS or each.isascii() for each in plain):
        script = SCRIPTS.get(unicodedata.decomposition(character).partition(" ")[0])
        return f"\\{script}{{{escape(plain)}}}" if script else escape(plain)
    return f"{{[}}U+{ord(character):04X}{{]}}\\allowbreak{{}}"
