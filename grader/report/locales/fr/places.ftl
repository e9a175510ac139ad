### Patterns of a wrong output that concern places: which are missing, wrong or moved.

zero-value = { $picture ->
    [true] noir
   *[false] à zéro
}
untouched = { $untouched ->
    [zero] est { zero-value } ou n'a jamais été écrit
    [input] est le même que dans l'entrée
   *[unwritten] n'a jamais été écrit
}
partly-unwritten = { $pattern } ; rien n'a jamais été écrit dans { PERCENT($share) } de la sortie

## The whole output.

not-written = { $untouched ->
    [unwritten] rien n'a été écrit dans la sortie
   *[zero] tout le contenu de la sortie est { zero-value } ou n'a jamais été écrit
}
    .advice = Y a-t-il une écriture dans la sortie, et au moins un thread l'atteint-il ? Cherchez une garde toujours vraie, un résultat laissé dans une variable locale, ou un hôte qui rapatrie un autre tampon.
unchanged = la sortie est identique à l'entrée
    .advice = L'entrée arrive telle quelle dans la sortie. Cherchez un résultat calculé mais pas écrit, une boucle qui ne fait qu'un tour ou aucun, un indice qui ignore le compteur de la boucle, ou un hôte qui rapatrie l'entrée.
unstable = la sortie diffère entre deux exécutions sur la même entrée, pour { PERCENT($fraction) } de ses { NOUNS($noun) }
    .advice = Le résultat dépend du moment où les choses s'exécutent, ou de ce que la mémoire contenait avant. Cherchez une barrière ou une opération atomique manquante, un tampon lu et écrit dans un même lancement, ou de la mémoire qui est lue ou sert à cumuler avant d'être initialisée.

## Part of the output is done. Places are counted in $unit, and $amount is a share such as 1/3 or 40%.

coverage-state = { $is_right ->
    [true] le résultat est correct
   *[false] un résultat est écrit
}
coverage-work = { $picture ->
    [true] le filtrage
   *[false] le calcul
}
coverage-share = { $is_small ->
    [true] { coverage-work } couvre seulement { $amount } des { NOUNS($unit) }
   *[false] { coverage-work } couvre { $amount } des { NOUNS($unit) }
}
coverage-rest = { $untouched ->
    [unwritten] n'a jamais été écrit
   *[other] { untouched }
}
coverage-start = { $whole_rows ->
    [0] { $len ->
        [one] { coverage-state } au début ({ $len } { NOUN($unit) } sur { $total }), et le reste { coverage-rest }
       *[other] { coverage-state } au début ({ $len } { NOUNS($unit) } sur { $total }), et le reste { coverage-rest }
    }
   *[other] { $more ->
        [0] { coverage-state } au début ({ $rows } sur { $height }), et le reste { coverage-rest }
       *[other] { coverage-state } au début ({ $rows } sur { $height }, plus { COUNT($more, $unit) }), et le reste { coverage-rest }
    }
}
coverage-prefix = { coverage-share } : { coverage-start }
    .advice = Les threads s'arrêtent trop tôt. Comparez le nombre de threads lancés, ainsi que la limite de la garde, à la taille de la sortie ; et vérifiez que l'indice utilise le numéro du bloc.
coverage-within-a-row = { coverage-work } couvre moins d'une ligne : { coverage-start }
    .advice = { coverage-prefix.advice }
coverage-last-block = il manque le dernier bloc, qui est incomplet : { coverage-state } au début ({ $len } { NOUNS($unit) } sur { $total }, soit un multiple de { PLAIN($block) }), et le reste ({ COUNT($left, $unit) }) { coverage-rest }
    .advice = La division entière arrondit le nombre de blocs vers le bas. Arrondissez-le vers le haut, comme dans `(n + threads - 1) / threads`, et écartez les threads en trop par une garde.
coverage-last-place = { coverage-state } pour chaque { NOUN($unit) } sauf en dernière position, où le contenu { untouched }
    .advice = La garde est décalée de 1 : le dernier indice valide est la taille moins 1, et elle doit le laisser passer.
coverage-run = { coverage-share } : { coverage-state } sur une plage ({ $places } sur { $total }), et le reste { untouched }
    .advice = L'indice ou la garde commence trop tard. Cherchez un `>` à la place d'un `>=`, une boucle qui part de 1, ou un décalage ajouté à l'indice du thread.
coverage-rectangle = { coverage-share } : { coverage-state } dans une zone ({ $places }), et le reste { untouched }
    .advice = La grille ou la garde couvre un rectangle plus petit. Cherchez une largeur et une hauteur interverties, une grille arrondie vers le bas, ou une ligne comptée en pixels là où il faut des octets.
rectangle-of-columns = { $columns } sur { $width }
rectangle-of-rows = { $rows } sur { $height }
rectangle-of-both = { rectangle-of-columns }, { rectangle-of-rows }
coverage-periodic = { coverage-share } : { $cycle ->
    [one-done] { coverage-state } pour chaque { ORDINAL($period) } { NOUN($step) }, et le reste { untouched }
    [one-missing] le contenu de chaque { ORDINAL($period) } { NOUN($step) } { untouched }
    [first-done] { coverage-state } pour { $done } { NOUNS($step) } au début de chaque groupe de { $period }, et le reste { untouched }
   *[some-done] { coverage-state } pour { $done } { NOUNS($step) } dans chaque groupe de { $period }, et le reste { untouched }
}
    .advice = L'indice saute des positions. Cherchez un pas ou un multiplicateur trop grand, une taille de bloc qui n'est pas la même dans l'indice et dans le lancement, ou des threads qui, dans chaque bloc, ne font rien.
coverage-scattered = { coverage-share } : le reste, sans disposition simple, { untouched }
    .advice = Certaines positions n'ont pas de thread, ou leur thread saute l'écriture. Vérifiez que l'indice donne chaque position une fois, et cherchez une écriture soumise à une condition.

## Wrong along the edges.

edge = { $edge ->
    [0] gauche
    [1] droit
    [2] supérieur
   *[3] inférieur
}
band-width = { $is_uneven ->
    [true] { COUNT($widest, $noun) } au plus
   *[false] { COUNT($widest, $noun) }
}
band = { $extent ->
    [both-ends] une plage de { band-width } à chaque extrémité
    [start] une plage de { band-width } au début
    [end] une plage de { band-width } à la fin
    [all-edges] une bande large de { band-width } sur les quatre bords
    [one-edge] une bande large de { band-width } sur le bord { $edges }
   *[some-edges] une bande large de { band-width } sur les bords { $edges }
}
border-place = { $extent ->
    [corners] près des coins, à { COUNT($width, $noun) } au plus
   *[other] dans { band }
}
border = { $tone ->
    [zero] le résultat n'est faux que { border-place }, où il est { zero-value }
    [low] { $picture ->
        [true] le résultat n'est faux que { border-place }, où il est plus sombre
       *[false] le résultat n'est faux que { border-place }, où il est trop bas
    }
    [high] { $picture ->
        [true] le résultat n'est faux que { border-place }, où il est plus clair
       *[false] le résultat n'est faux que { border-place }, où il est trop élevé
    }
   *[mixed] le résultat n'est faux que { border-place }
}
    .advice = { $tone ->
        [zero] Les positions proches d'un bord ne reçoivent pas leur propre résultat. Il leur faut le même traitement qu'aux autres, avec les voisins qui existent.
        [low] Les voisins situés hors de l'image comptent pour zéro, ou sont ignorés mais comptés quand même dans le diviseur.
        [high] Près d'un bord, il y a plus de voisins additionnés que de voisins comptés.
       *[mixed] Le test des voisins situés hors de l'image diffère de celui de l'énoncé : des voisins ramenés au bord ou pris sur le bord opposé alors qu'il faut les ignorer (ou l'inverse), un `>` à la place d'un `>=`, ou un test sur l'indice linéaire qui laisse une ligne déborder sur la suivante.
    }
untouched-border = le contenu d'{ band } { untouched }
    .advice = La garde écarte les threads proches d'un bord. Ils doivent pourtant écrire un résultat, à partir des voisins qui existent.

## Wrong along the boundaries of tiles.

seams = { $in_memory_order ->
    [true] le résultat n'est faux que pour { $seams }, en comptant dans l'ordre de la mémoire
   *[false] le résultat n'est faux que pour { $seams }
}
    .advice = Il manque aux threads situés au bord d'un bloc les voisins qui appartiennent au bloc d'à côté. Chargez autour de chaque tuile un halo aussi large que le rayon, et testez si les voisins sont dans l'image, et non s'ils sont dans la tuile.
seam-single = chaque { ORDINAL($period) } { NOUN($unit) }
seam-before = { PLAIN($before) } { NOUNS($unit) } à la fin de chaque groupe de { PLAIN($period) }
seam-after = { PLAIN($after) } { NOUNS($unit) } au début de chaque groupe de { PLAIN($period) }
seam-even = { seam-single } ({ PLAIN($before) } de chaque côté du raccord)
seam-uneven = { seam-single } ({ PLAIN($before) } avant le raccord et { PLAIN($after) } après)

## The right values in the wrong places.

shift = { $flat ->
    [true] les valeurs sont décalées de { $dx } : chacune se trouve { $ways }
   *[false] la sortie est décalée de ({ $dx }, { $dy }) : { $ways }
}
    .advice = Les lectures et les écritures ne s'accordent pas sur la position. Cherchez une fenêtre qui n'est pas centrée (de 0 à 2r au lieu de −r à r), le décalage d'un halo ajouté ou retiré deux fois, ou un indice qui part de 1.
shift-way = { $way ->
    [early] { COUNT($distance, $noun) } trop tôt
    [late] { COUNT($distance, $noun) } trop tard
    [left] { COUNT($distance, $noun) } vers la gauche
    [right] { COUNT($distance, $noun) } vers la droite
    [up] { COUNT($distance, $noun) } vers le haut
   *[down] { COUNT($distance, $noun) } vers le bas
}

flip = { $displaced ->
    [true] { flip-mirror }, et elle est en outre décalée
   *[false] { flip-mirror }
}
    .advice = Un indice compte à partir du mauvais bout, comme dans `height - 1 - y` ou `n - 1 - i`. La ligne 0 est celle du haut, dans l'entrée comme dans la sortie.
flip-mirror = { $mirror ->
    [reversed] la sortie est dans l'ordre inverse
    [rows] la sortie est retournée de haut en bas
    [both] la sortie est tournée de 180°
    [all-bytes] la sortie est tournée de 180°, avec le rouge et le bleu intervertis, si bien que ses octets sont dans l'ordre inverse
    [row-bytes] la sortie est retournée de gauche à droite, avec le rouge et le bleu intervertis, si bien que les octets de chaque ligne sont dans l'ordre inverse
   *[columns] la sortie est retournée de gauche à droite
}

stride = { $step ->
    [read-image] l'image est lue { $layout }
    [read-input] l'entrée est lue { $layout }
    [read-neighbours] les voisins de chaque position sont lus { $layout }
   *[store] la sortie est écrite { $layout }
}
    .advice = La valeur `c` du pixel `(x, y)` se trouve à l'indice `(y * width + x) * channels + c`, en lecture comme en écriture. Cherchez x et y intervertis, la hauteur à la place de la largeur, une longueur de ligne inexacte, ou un terme sans son `* channels`.
stride-planar = sous forme de trois plans (tout le rouge, puis tout le vert, puis tout le bleu) au lieu de pixels entrelacés
stride-transposed = de façon transposée, colonne par colonne au lieu de ligne par ligne
stride-pixel-size = avec { COUNT($used, $unit) } par pixel au lieu de { $right }
stride-row = avec des lignes de { $used } { NOUNS($unit) } au lieu de { $right }
stride-row-of-height = { stride-row } (la hauteur est prise pour la largeur)
stride-row-sheared = { stride-row }, d'où une déformation en biais
scrambled = les { NOUNS($noun) } de la sortie ont les bonnes valeurs, mais ne sont pas à leur place
    .advice = { stride.advice }
