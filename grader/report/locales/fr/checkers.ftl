### What the checkers and compute-sanitizer find.

subject-thread = le thread { $thread } du bloc { $block }
subject-host = l'hôte
subject-library = la bibliothèque
subject-unknown = un thread
action = { $action ->
    [Read] lit
    [Atomic] modifie atomiquement
   *[Write] écrit
}

## An address in the student's terms, and how it lies outside its buffer.

spot-unnamed = { COUNT($size, "byte") } à partir de l'octet { $offset } { $memory ->
    [variable] d'une variable
    [dynamic-shared] de la mémoire partagée dynamique
    [heap] d'un tampon alloué par un kernel
   *[device] d'un tampon du device
}
spot-wide = { COUNT($size, "byte") } à partir de { $element }
spot-of-type = l'indice { $index } d'un tableau de type `{ $array_type }`
overrun-wrapped = au-delà de la fin (taille : { COUNT($extent, $unit) }) : l'indice est non signé, si bien que { $wrapped } reboucle sur cette valeur
overrun-before = avant le début (taille : { COUNT($extent, $unit) })
overrun-across = à cheval sur la fin (taille : { COUNT($extent, $unit) })
overrun-past = au-delà de la fin (taille : { COUNT($extent, $unit) })
overrun-one-past = juste après la fin (taille : { COUNT($extent, $unit) })
overrun-steps-past = { $steps } positions après la fin (taille : { COUNT($extent, $unit) })

## Where the other side of a race or of a divergence is.

other-same-line = à la même ligne
other-file = à { $place }
other-line = à la ligne { PLAIN($line) }

## The CPU device's checkers.

out-of-bounds = { $subject } { action } { $spot }, { $overrun }
    .advice = Comparez les valeurs que prend cet indice à la taille du tampon. Sur un GPU, un dépassement passe souvent inaperçu.
out-of-dynamic-shared = { out-of-bounds }
    .advice = Le lancement fixe la taille de la mémoire partagée dynamique, en octets. Comparez-la aux valeurs que prend cet indice.
use-after-free = { $subject } { action } une zone de mémoire du device qui a été libérée
    .advice = Ne libérez un tampon qu'après sa dernière utilisation, tous lancements et tous threads confondus.
memory-of-other-device = { $subject } { action } une zone de mémoire du device { $owner }, mais s'exécute sur un autre device
    .advice = Un tampon appartient au device qui était le device courant lors de son allocation. Vérifiez chaque `cudaSetDevice`. Copiez les données avec `cudaMemcpyPeer`, ou appelez `cudaDeviceEnablePeerAccess`.
null-pointer = { $subject } { action } une valeur via un pointeur nul
    .advice = Vérifiez que l'allocation a réussi, et que le lancement passe ses arguments dans l'ordre attendu par le kernel.
foreign-address = { $subject } { action } une valeur à une adresse qui n'est dans aucun tampon du device
    .advice = Un kernel ne peut pas suivre un pointeur de l'hôte, même placé dans une structure. Passez des tampons du device, dans l'ordre attendu par le kernel ; sinon, cherchez un indice aberrant ou un pointeur non initialisé.
foreign-pointer = { $subject } { action } une valeur via `{ $pointer }`, qui ne pointe pas vers la mémoire du device
    .advice = { foreign-address.advice }
bad-index = { $subject } utilise { $spot }, { $overrun }
    .advice = Comparez la taille déclarée du tableau aux valeurs que prend cet indice : pensez à la taille du bloc, à un éventuel halo et au dernier tour de la boucle.
misaligned = { $subject } { action } { $spot }, à une adresse qui n'est pas un multiple de { PLAIN($alignment) }
    .advice = Un GPU ne lit et n'écrit une valeur qu'à une adresse multiple de la taille de cette valeur. Convertir un pointeur vers un type plus large ne change pas son adresse, qu'elle soit alignée ou non.

divergence = { $subject } attend à cette barrière, mais { other-waits-elsewhere }
    .advice = Tous les threads d'un bloc qui n'ont pas quitté le kernel doivent atteindre le même `__syncthreads()`. Sortez la barrière de toute branche ou boucle que les threads ne parcourent pas tous de la même façon.
divergence-in-warp = { $subject } attend dans cette fonction de warp une voie qui n'arrive jamais : { other-waits-elsewhere }
    .advice = Toutes les voies que désigne le masque doivent faire le même appel. Restreignez le masque, ou sortez l'appel de la branche.
other-waits-elsewhere = { $there ->
    [none] { $other } attend ailleurs
   *[known] { $other } attend ailleurs, { $there }
}
not-in-mask = { $subject } appelle une fonction de warp avec le masque { $mask }, qui exclut sa propre voie
    .advice = Le masque doit désigner toutes les voies qui font l'appel. Un `__ballot_sync` avant la branche donne ce masque.

breach-grid-barrier-in-plain-launch = { $subject } attend toute la grille, alors que le lancement n'est pas coopératif
    .advice = Seul `cudaLaunchCooperativeKernel` garde tous les blocs en même temps sur le GPU. Utilisez-le pour ce lancement, ou coupez le kernel en deux au niveau de la barrière.
breach-grid-barrier-missed = { $subject } attend toute la grille, alors que le premier thread du bloc d'indice linéaire { $block } a quitté le kernel
    .advice = Sur un GPU, l'exécution reste bloquée. Chaque thread doit atteindre chaque barrière de grille : protégez donc le travail par un `if` au lieu de quitter le kernel plus tôt.
breach-partial-warp = { $subject } appelle une fonction de `wmma` avec seulement { $lanes } des 32 voies de son warp
    .advice = Chaque fragment est réparti sur un warp entier. Donnez au bloc un multiple de 32 threads, et faites dépendre du warp, et non de la voie, toute condition qui entoure l'appel.
breach-matrix-stride = { $subject } passe à `wmma` une matrice dont la dimension principale (leading dimension) fait { COUNT($bytes, "byte") }, ce qui n'est pas un multiple de 16
    .advice = Complétez les lignes, ou les colonnes, jusqu'à un multiple de 8 half ou de 4 float.
breach-invalid-free = { $subject } libère un pointeur qui ne vient ni d'un `malloc` ni d'un `new` fait dans un kernel
    .advice = Un kernel ne peut libérer que ce qu'un kernel a alloué, et doit passer exactement le pointeur obtenu. C'est l'hôte qui libère ce qui vient de `cudaMalloc`.
breach-double-free = { $subject } libère de la mémoire déjà libérée
    .advice = Si les threads d'un bloc partagent un tampon, faites-le libérer par un seul d'entre eux, après un `__syncthreads()`.
breach-private-argument = { $subject } lance un kernel dont l'argument { $position } pointe vers de la mémoire locale ou partagée
    .advice = Un kernel enfant n'a accès qu'à la mémoire globale. Passez la valeur elle-même, ou placez d'abord les données en mémoire globale.

race = { $there ->
    [none] { $subject } { action } { $spot }, et { $other } { $other_action } le même emplacement, sans que rien n'impose d'ordre entre les deux
   *[known] { $subject } { action } { $spot }, et { $other } { $other_action } le même emplacement { $there }, sans que rien n'impose d'ordre entre les deux
}
    .advice = Placez un `__syncthreads()` entre l'écriture d'une valeur et toute utilisation par un autre thread, puis un autre avant qu'elle ne soit écrasée. Les mises à jour faites par plusieurs threads demandent une opération atomique.
race-in-warp = { race }
    .advice = { race.advice } Même les voies d'un warp n'avancent pas de façon synchrone : il leur faut `__syncwarp()`.
race-across-blocks = { race }
    .advice = Les blocs s'exécutent dans un ordre quelconque, et aucune barrière ne les synchronise entre eux. Faites écrire chaque élément par un seul thread, utilisez une opération atomique, ou lisez dans un tampon et écrivez dans un autre.

uninitialized = { $subject } { action } { $spot }, alors que rien n'y a été écrit
    .advice = La mémoire du device qui vient d'être allouée contient n'importe quoi, et souvent des zéros par chance. Copiez-y des données ou remplissez-la avant que le kernel ne la lise ou n'y ajoute des valeurs, et vérifiez la taille de cette copie.
uninitialized-shared = { $subject } { action } { $spot }, alors qu'aucun thread de son bloc n'y a écrit
    .advice = Au départ, la mémoire partagée contient ce que le bloc précédent y a laissé. Initialisez chaque élément qui est lu, halo et derniers éléments compris, puis appelez `__syncthreads()`.
uninitialized-inherited = { $subject } { action } { $spot }, alors que ni l'hôte ni un lancement précédent n'y ont écrit
    .advice = Un lancement précédent a reçu ce tampon et n'a pas touché à cette partie. Vérifiez la grille et la garde de ce lancement, ainsi que la taille des copies.
partly-written = { $subject } { action } { $spot }, alors que seuls certains octets de cette valeur ont été écrits
    .advice = Une copie ou un remplissage s'est arrêté au milieu de cette valeur. Sa taille doit correspondre à un nombre entier d'éléments.
absent-lane = { $subject } lit par un shuffle la voie { $lane }, qui n'y participe pas, et les résultats du kernel dépendent de la valeur obtenue
    .advice = Une voie qui a quitté le kernel, qui n'est pas dans le masque ou qui n'existe pas donne une valeur quelconque. Faites participer les 32 voies, avec une valeur neutre pour celles qui sont en trop, ou n'utilisez la valeur que si sa voie existe.
unset-local-array = { $subject } lit un élément non initialisé de son tableau local `{ $name }`
    .advice = Au départ, un tableau local contient des valeurs quelconques, et chaque thread a le sien. Initialisez-le dans sa déclaration, ou déclarez-le `__shared__` si les threads doivent le remplir ensemble.
unset-local = la variable locale `{ $name }` est lue avant d'avoir reçu une valeur
    .advice = Au départ, une variable locale vaut ce que contenait son registre, souvent zéro par chance. Donnez-lui une valeur dans sa déclaration.

division-by-zero = { $subject } divise un entier par zéro
    .advice = Un GPU ne s'arrête pas pour autant, et le résultat est arbitraire. Cherchez pourquoi le diviseur vaut 0 pour ce thread.
signed-overflow = { $subject } calcule { $expression }, ce qui déborde du type `{ $target }`
    .advice = Le débordement d'un entier signé est un comportement indéfini. Convertissez d'abord un opérande vers un type plus large, ou utilisez un type non signé si la valeur est censée reboucler.
oversized-shift = { $subject } décale de { $distance } bits une valeur de type `{ $target }`
    .advice = Un décalage doit être d'au moins 0 bit, et strictement inférieur au nombre de bits du type. Pour tout autre décalage, un GPU et un CPU donnent des résultats différents. Utilisez un type plus large, ou traitez ce cas à part.
cast-out-of-range = { $subject } convertit { $value } vers le type `{ $target }`, qui ne peut pas contenir cette valeur
    .advice = Le résultat est indéfini. Ramenez la valeur dans l'intervalle du type avant de la convertir.
input-modified = { $subject } { action } { $spot }, que le kernel a seulement le droit de lire
    .advice = D'autres threads, et les passes suivantes, ont encore besoin de l'entrée. N'écrivez les résultats que dans la sortie.

## compute-sanitizer's tools.

sanitized-access = { $space ->
    [none] { $subject } { action } { COUNT($size, "byte") } de mémoire
   *[known] { $subject } { action } { COUNT($size, "byte") } dans l'espace mémoire `{ $space }`
}
sanitizer-out-of-bounds = { sanitized-access } en dehors de tout tampon
    .advice = { out-of-bounds.advice }
sanitizer-misaligned = { sanitized-access } à une adresse qui n'est pas un multiple de cette taille
    .advice = { misaligned.advice }
sanitizer-race = un thread { $first } une zone de mémoire partagée qu'un autre { $second }, sans que rien n'impose d'ordre entre les deux
    .advice = { race.advice }
sanitizer-uninitialized-read = { $subject } lit une zone de mémoire globale où rien n'a été écrit
    .advice = { uninitialized.advice }
sanitizer-divergence = { $subject } attend à une barrière que d'autres n'atteignent pas ({ $text })
    .advice = { divergence.advice }
sanitizer-assert = { $subject } échoue sur une assertion
sanitizer-exception = { $subject } arrête le GPU : { $text }
sanitizer-failed-call = `{ $call }` échoue : { $text }

## Budgets. $operations is the plural of one of the operations below.

uncoalesced = les { $operations } d'un warp touchent { $ratio } secteurs par requête, alors que le budget est de { $limit }
    .advice = La mémoire globale est transférée par secteurs de 32 octets. Faites en sorte que des threads voisins selon `threadIdx.x` utilisent des adresses voisines, au besoin en passant par une tuile en mémoire partagée.
bank-conflicts = les { $operations } d'un warp subissent { $ratio } conflits de bancs par requête, alors que le budget est de { $limit }
    .advice = La mémoire partagée compte 32 bancs de mots de 4 octets, et un banc ne sert qu'un mot à la fois. Avec un pas de 32 mots d'une voie à l'autre, comme le long d'une colonne d'une tuile 32×32, on reste dans le même banc : allongez les lignes de la tuile (padding).
too-many-accesses = les threads font { $total } { $operations }, soit { $ratio } par valeur de la sortie, alors que le budget est de { $limit }
    .advice = { $operation ->
        [global-load] Les mêmes valeurs sont relues sans cesse. Gardez-les dans une variable locale ou en mémoire partagée, ou calculez chaque résultat à partir du précédent.
        [shared-load] La mémoire partagée est rapide, mais pas gratuite. Cherchez les sommes ou les produits communs à des sorties voisines, et ne les calculez qu'une fois.
       *[global-atomic] Les opérations atomiques sur une même adresse passent l'une après l'autre. Accumulez d'abord en mémoire partagée, et donnez à chaque bloc une part de l'entrée assez grande pour que ce soit rentable.
    }

operation-global-load = lecture globale
    .plural = lectures en mémoire globale
operation-global-store = écriture globale
    .plural = écritures en mémoire globale
operation-global-atomic = op. atomique globale
    .plural = opérations atomiques en mémoire globale
operation-shared-load = lecture partagée
    .plural = lectures en mémoire partagée
operation-shared-store = écriture partagée
    .plural = écritures en mémoire partagée
operation-shared-atomic = op. atomique partagée
    .plural = opérations atomiques en mémoire partagée

## Rules on how the work is shared.

shortcut-writers = les threads refont le même travail : en moyenne, chaque élément est écrit par au moins { FIGURE($found) } d'entre eux, alors que l'exercice en autorise { FIGURE($limit) }
    .advice = Il suffit d'un thread par élément. Chaque thread fait-il tout le travail ? Vérifiez que l'indice change d'un thread à l'autre et d'un bloc à l'autre, et que le pas d'une boucle saute les éléments de tous les autres threads.
shortcut-shared-writers = les threads refont le même travail : en moyenne, chaque élément de la mémoire partagée est écrit par au moins { FIGURE($found) } d'entre eux, alors que l'exercice en autorise { FIGURE($limit) }
    .advice = Les threads d'un bloc doivent remplir ensemble la mémoire partagée, chacun une partie, puis s'attendre les uns les autres.
shortcut-thread-share = le travail n'est pas parallèle : un seul thread fait { PERCENT($found) } des accès à la mémoire globale, alors que l'exercice autorise { PERCENT($limit) }
    .advice = Répartissez le travail entre les threads, comme le décrit le sujet.
shortcut-block-share = le travail n'est pas parallèle : un seul bloc fait { PERCENT($found) } des accès à la mémoire globale, alors que l'exercice autorise { PERCENT($limit) }
    .advice = Un bloc s'exécute sur un seul multiprocesseur, et les autres restent inactifs. Répartissez le travail entre les blocs, comme le décrit le sujet.
shortcut-shared-memory = la mémoire partagée reçoit { PERCENT($found) } des accès, alors que l'exercice demande au moins { PERCENT($limit) }
    .advice = Le sujet demande que le travail passe par la mémoire partagée, car c'est l'objet de cet exercice.
shortcut-blocks = la grille compte { COUNT($found, "block") }, alors que l'exercice en autorise { $limit } sur ce cas
    .advice = Le sujet limite la taille de la grille. Respectez cette limite, et faites traiter plusieurs éléments par chaque thread.
