"""Make english.txt and english_pairs.txt: python recipes/text/prune_english.py PATH/TO/symspellpy"""

import re
import sys
from collections import defaultdict
from pathlib import Path

WORDS = 25_000
WORDS_WITH_FOLLOWERS = 4000
FOLLOWERS = 10  # of each word
COUNT_UNIT = 100_000
SHORT_WORDS = "a i am an as at be by do go he hi if in is it me my no of oh ok on or so to tv up us we"
# Obscenity, slurs, violence, drugs and hate. Whole stems go, with the few harmless words they make.
OFFENSIVE = re.compile(
    r".*(sex|porn|fuck|shit|bitch|cunt|whore|slut|nigg|negro|erotic|masturbat|orgasm|dildo|vibrator|penis|vagin|puss[yi]"
    r"|boob|nipple|nud[ei]|naked|topless|fetish|bondage|incest|bestial|voyeur|lesbian|blowjob|handjob|ejaculat|genital"
    r"|clit|testic|prostitut|molest|p(a?)edophil|murder|suicid|terroris|tortur|genocid|massacre|holocaust|nazi|hitler"
    r"|jihad|racis|fascis|slave|cocaine|heroin|marijuana|cannabis|viagra|retard|bastard|asshole|spank|gangbang"
    r"|threesome|lesbo).*"
    r"|(anal|anus|arse|ass|asses|butts?|cocks?|cum\w?|cumming|dicks?|tits?|titt\w+|piss\w*|pee|peeing|poop|crap\w*"
    r"|damn\w*|rap(e|ed|es|ing|ist)|horny|orgy|orgies|milfs?|xxx|hardcore|busty|breasts?|panties|sperm|semen|escorts?"
    r"|gays?|fag\w*|dykes?|queer|trann\w+|jews?|kill\w*|idiots?|stupid|suck\w*|pimps?|hookers?|strippers?|swingers?"
    r"|kinky|lolitas?|virgins?|erections?|condoms?|twinks?|wank\w*|teens?|babes?|chink|coon|jap|gook|spic|paki|gypsy)"
)


def main(folder: Path) -> None:
    counts = {}
    for row in (folder / "frequency_dictionary_en_82_765.txt").read_text(encoding="utf-8-sig").splitlines():
        word, count = row.split()
        if (len(word) > 2 or word in SHORT_WORDS.split()) and not OFFENSIVE.fullmatch(word):
            counts[word] = int(count) // COUNT_UNIT
    words = sorted(counts, key=lambda word: (-counts[word], word))[:WORDS]
    groups = defaultdict(list)
    for word in words:
        groups[int(float(f"{counts[word]:.2g}"))].append(word)
    write("english.txt", {str(count): sorted(group) for count, group in groups.items()})

    known, pairs = set(words), defaultdict(list)
    for row in (folder / "frequency_bigramdictionary_en_243_342.txt").read_text(encoding="utf-8-sig").splitlines():
        first, second, count = row.split()
        if second in known:
            # Dividing by the root of the second word's own count keeps `the` and `of` from following everything.
            pairs[first].append((-int(count) / counts[second] ** 0.5, second))
    common = (word for word in words[:WORDS_WITH_FOLLOWERS] if pairs[word])
    write("english_pairs.txt", {word: [second for _, second in sorted(pairs[word])[:FOLLOWERS]] for word in common})


def write(name: str, rows: dict[str, list[str]]) -> None:
    text = "".join(f"{first} {' '.join(rest)}\n" for first, rest in rows.items())
    Path(__file__).with_name(name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
