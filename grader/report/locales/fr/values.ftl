### Patterns of a wrong output that concern values: channels, windows, rounding, scale and overflow.

## Channels. $channels lists $count of them.

channel = { $channel ->
    [0] rouge
    [1] vert
   *[2] bleu
}
channels-are = { $count ->
    [one] le canal { $channels }
   *[other] le contenu des canaux { $channels }
}
channels-untouched = { channels-are } { untouched } ; le reste est correct
    .advice = La boucle sur les canaux doit passer par 0, 1 et 2, et écrire chacun d'eux.
channels-zero = { channels-are } vaut 0 partout ; le reste est correct
    .advice = { channels-untouched.advice }
channels-swapped = les canaux { $channels } sont intervertis
    .advice = Les octets d'un pixel sont le rouge, le vert et le bleu, aux positions 0, 1 et 2. Vérifiez le `+ c` de chaque lecture et de chaque écriture, ainsi que les lignes de code recopiées d'un canal à l'autre.
channels-copied = les canaux { $channels } sont des copies du canal { $from }
    .advice = { channels-swapped.advice }
channel-moved = le canal { $channel } contient les valeurs du canal { $from }
channels-moved = { $moves }
    .advice = { channels-swapped.advice }
channels-misaligned = chaque octet est décalé de { $bytes }, ce qui ne fait pas un nombre entier de pixels : chaque canal contient donc les valeurs d'un autre
    .advice = { channels-swapped.advice }
channels-wrong = { $right_count ->
    [one] le canal { $right } est correct, mais { channels-are } est faux
   *[other] les canaux { $right } sont corrects, mais { channels-are } est faux
}
    .advice = { channels-crossed.advice } Comparez ensuite entre elles les lignes de code des différents canaux.
channels-crossed = les canaux sont mélangés : chacun contient une part des autres
    .advice = Il faut à chaque canal sa propre somme, qui repart de zéro. Cherchez un total ou un compteur qui se reporte d'un canal au suivant, ou un pas d'un octet alors qu'un pixel en fait trois.
channels-byte-steps = les canaux sont mélangés : les voisins sont pris à un octet d'écart au lieu d'un pixel
    .advice = { channels-crossed.advice }
channels-grey = la sortie est grise : les trois canaux contiennent le même mélange des canaux attendus
    .advice = { channels-crossed.advice }
channels-scaled = les canaux sont multipliés par des facteurs différents : le rouge par { $red }, le vert par { $green } et le bleu par { $blue }
    .advice = { channels-crossed.advice }

## The wrong neighbours. The clauses after `window` follow it, each after a semicolon.

window-work = { $smooths ->
    [true] lissée
   *[false] filtrée
}
window-fault = { $fault ->
    [horizontal] la sortie n'est { window-work } que le long des lignes
    [vertical] la sortie n'est { window-work } que le long des colonnes
    [diagonal] la sortie n'est { window-work } que le long d'une diagonale
    [wide] la sortie est trop { window-work }
    [narrow] la sortie n'est pas assez { window-work }
   *[shape] la sortie est { window-work } avec les mauvais voisins ou les mauvais poids
}
window-area = { $flat ->
    [true] { COUNT($across, "element") }
   *[false] { $across }×{ $down } { NOUNS($noun) }
}
window-size = { $taps ->
    [none] { window-area }
   *[other] { $taps } des { window-area }
}
window = { $same_size ->
    [true] { window-fault } : chaque valeur provient de { $used }, avec d'autres poids que ceux de l'énoncé
   *[false] { window-fault } : chaque valeur provient de { $used }, alors qu'elle devrait provenir de { $right }
}
    .advice = { $fault ->
        [wide] { window-size-advice }
        [narrow] { window-size-advice }
        [shape] Certains voisins sont ignorés, comptés deux fois ou mal pondérés. Vérifiez les conditions à l'intérieur des boucles.
       *[other] Le compteur de l'une des boucles n'intervient jamais dans l'indice. Vérifiez que les deux décalages sont utilisés, chacun sur son axe, et que le décalage de ligne est multiplié par la largeur.
    }
window-size-advice = Vérifiez les bornes des boucles (un `<` à la place d'un `<=`, un rayon pris pour une largeur, une constante à la place du paramètre), et le nombre de passes qu'exécute l'hôte.
window-off-centre = { $flat ->
    [true] la fenêtre est décentrée, avec des décalages de { $left } à { $right }
   *[false] la fenêtre est décentrée, avec des décalages de { $left } à { $right } en x et de { $top } à { $bottom } en y
}
window-scaled = le résultat est en outre multiplié par { $gain }
clauses = { $first } ; { $second }

## Off by one, or by less.

rounded-by = { $by_two ->
    [true] de 1 ou 2
   *[false] de 1
}
rounded-values = { $all_wrong ->
    [true] { PERCENT($fraction) } des valeurs sont { $how }
   *[false] { PERCENT($fraction) } des valeurs sont { $how }, et les autres sont correctes
}
rounding-imprecise = fausses de moins de 0,1 %, ce qui dépasse tout de même la tolérance
    .advice = De la précision se perd. Cherchez une constante qui a trop peu de chiffres, une fonction intrinsèque rapide, ou de nombreux petits termes ajoutés à un grand flottant.
rounding-truncated = tronquées à des nombres entiers
    .advice = Une valeur passe par un entier : une variable `int`, ou une division de deux entiers.
rounding-too-high = trop élevées { rounded-by }
    .advice = Le résultat est arrondi au plus proche ou vers le haut, alors que l'énoncé arrondit vers le bas. Cherchez un `+ 0.5`, un `round`, la moitié du diviseur ajoutée avant de diviser, ou la borne supérieure prise à la place de la borne inférieure.
rounding-too-low = trop basses { rounded-by }
    .advice = Le résultat est arrondi vers le bas trop souvent ou trop tôt. Cherchez deux divisions de suite, ou une multiplication par un inverse un peu trop petit.
rounding-either = fausses d'une unité
    .advice = L'arrondi diffère de celui de l'énoncé. Cherchez des flottants ou un inverse approché à la place d'une division exacte.

## Scaled or offset.

brightness-tone = { $picture ->
    [true] { $darker ->
        [true] l'image est trop sombre
       *[false] l'image est trop claire
    }
   *[false] { $darker ->
        [true] la sortie est trop basse
       *[false] la sortie est trop élevée
    }
}
every-value-is = { $noisy ->
    [true] chaque valeur est à peu près égale à
   *[false] chaque valeur est égale à
}
brightness-zero = { $picture ->
    [true] le kernel calcule du noir partout : la sortie est bien écrite, mais avec des zéros
   *[false] le kernel calcule 0 partout : la sortie est bien écrite, mais avec des zéros
}
    .advice = Cherchez une division entière qui donne 0, comme `1 / count`, une somme à laquelle rien n'est ajouté, ou une entrée qui n'est jamais arrivée sur le device.
brightness-washed-out = presque toutes les valeurs sont à 255, si bien que l'image est saturée de blanc
    .advice = { brightness-factor.advice }
brightness-factor = { $inverse ->
    [none] { brightness-tone } : { every-value-is } { $gain } fois la valeur attendue
   *[other] { brightness-tone } : { every-value-is } { $gain } fois la valeur attendue (1/{ $inverse })
}
    .advice = Le diviseur n'est pas le nombre de valeurs additionnées. Cherchez un compteur qui part de 1 ou qui compte autre chose, un diviseur fixe, ou un décalage de bits à la place d'une division.
brightness-difference = { $darker ->
    [true] { brightness-tone } : { every-value-is } la valeur attendue moins { $difference }
   *[false] { brightness-tone } : { every-value-is } la valeur attendue plus { $difference }
}
    .advice = Une constante s'ajoute ou se perd. Cherchez une somme qui ne part pas de 0, ou des termes qui sont chacun divisés, et donc arrondis vers le bas, avant d'être additionnés.
brightness-linear = { $is_negative ->
    [true] { every-value-is } { $slope } fois la valeur attendue, moins { $offset }
   *[false] { every-value-is } { $slope } fois la valeur attendue, plus { $offset }
}
    .advice = { brightness-factor.advice }

## Values that wrap around.

overflow-narrow-integer = les valeurs débordent et rebouclent : chaque valeur fausse l'est d'un multiple de 2^{ $bits }
    .advice = Une variable ou un produit intermédiaire n'a que { $bits } bits. Passez à un type plus large avant le calcul, pas après.
overflow-unclamped = le résultat n'est faux que là où il devrait s'arrêter à 0 ou à 255, et il y reboucle
    .advice = Le résultat sort de la plage d'un octet. Gardez-le dans un `int` signé, bornez-le entre 0 et 255, et alors seulement convertissez-le en octet.
overflow-narrow-sum = les valeurs débordent et rebouclent sans jamais dépasser { $ceiling }, comme si une somme de { PLAIN($terms) } termes était gardée sur { $bits } bits
    .advice = La somme ne tient pas dans sa variable, ou passe dans un type plus étroit avant d'être divisée. Additionnez dans un `int`, divisez, et alors seulement écrivez un octet.
overflow-narrow-terms = les valeurs débordent et rebouclent : chacune est fausse d'un multiple d'environ { $range }/{ PLAIN($terms) }
    .advice = Une somme ou ses termes sont d'un type trop étroit ou signé : un `char` lit les valeurs de 128 à 255 comme négatives. Lisez des `unsigned char`, et additionnez dans un `int`.
overflow-too-large = les valeurs sont environ { $gain } fois trop grandes, et rebouclent au-delà de 255
    .advice = Une somme est écrite sans sa division, ou divisée par un nombre trop petit, et un octet n'en garde que les 8 bits de poids faible.
overflow-too-high = les valeurs sont trop élevées de { $by } (ou trop basses de { $or_too_low_by }), et rebouclent aux limites d'un octet
    .advice = Une constante est fausse, et un octet ne garde que les 8 bits de poids faible du résultat.
overflow-signed-byte = le résultat n'est faux que là où il devrait valoir 128 ou plus
    .advice = Un `char` est signé : il prend donc les valeurs de 128 à 255 pour des nombres négatifs. Utilisez `unsigned char` ou `int`.

low-total = { $totals ->
    [one] le total est trop bas : { $found } au lieu de { $wanted } ({ $share } de cette valeur)
   *[other] le résultat est trop bas pour { $wrong } des { $totals } totaux, et aucun n'est trop élevé : leur somme est de { $found } au lieu de { $wanted } ({ $share } de cette valeur)
}
    .advice = Des termes se perdent. Cherchez un `+=` fait par plusieurs threads sans opération atomique, l'oubli d'un dernier bloc incomplet ou d'un élément resté seul, ou le résultat d'un bloc qui écrase celui d'un autre.

## No pattern fits. The clauses after `mismatch` follow it, each after a semicolon.

mismatch-count = { $wrong ->
    [one] sur { COUNT($total, $noun) }, { $wrong } est faux ({ PERCENT($share) })
   *[other] sur { COUNT($total, $noun) }, { $wrong } sont faux ({ PERCENT($share) })
}
mismatch = { $extent ->
    [last-block] { mismatch-count }, uniquement dans le dernier bloc de { PLAIN($block) }, qui est incomplet
    [run] { mismatch-count }, uniquement dans une plage ({ $columns })
    [rectangle] { mismatch-count }, uniquement dans une zone ({ $columns }, { $rows })
   *[none] { mismatch-count }
}
    .advice = Aucun motif connu ne correspond. Calculez { $noun ->
        [element] cet
       *[pixel] ce
    } { NOUN($noun) } à la main, et affichez ce que calcule son thread.
mismatch-place = { $flat ->
    [true] l'élément { $index }
   *[false] ({ PLAIN($x) }, { PLAIN($y) })
}
mismatch-first = le premier, { $place }, vaut { $actual } et devrait valoir { $expected }
mismatch-errors = l'écart des valeurs est de { $mean } en moyenne et de { $largest } au plus
mismatch-not-finite = { $count ->
    [one] { $count } valeur est égale à
   *[other] { $count } valeurs sont égales à
} { $which ->
    [infinite] l'infini
    [nan] NaN (pas un nombre)
   *[both] l'infini ou à NaN (pas un nombre)
}
    .advice = Un infini vient d'une division par 0 ou d'un résultat trop grand pour son type. Un NaN vient de 0/0, de la racine ou du logarithme d'un nombre négatif, ou d'un infini.
mismatch-negative = c'est le négatif de l'image attendue
mismatch-around = autour de { $place }, que signale un *
