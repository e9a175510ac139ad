### Findings that rest on the host's lines, and remarks.

## These stand before a related line's place.

role-allocated = allocation à
role-filled = remplissage à
role-copied = copie à
role-launched = lancement à
role-freed = libération à
role-waited = attente à
role-overflowed = débordement à
role-used = utilisation à

## What the figures show of a cause. $there is where a related line is, if that is known.

with-cause = { $seen } ; { $cause }
origin-allocation = { $there ->
    [none] allouée
   *[known] allouée { $there }
}
origin-launch = { $there ->
    [none] donnée par le lancement
   *[known] donnée par le lancement { $there }
}
origin-fill = { $there ->
    [none] la dernière opération de copie ou de remplissage
   *[known] la copie ou le remplissage { $there }
}

cause-in-library = Une bibliothèque utilise tous les éléments que désignent les tailles, les pas et les itérateurs de l'appel. Comparez-les à ce qui a été alloué et à ce qui a été écrit.
cause-negative-index = l'indice est négatif
    .advice = Regardez ce qui est soustrait de l'indice pour le premier thread, la première ligne ou la première colonne, ainsi que toute valeur d'où cet indice est tiré.
cause-count-for-bytes = les accès du kernel s'étendent sur { $times } fois la taille { $origin } ({ COUNT($bytes, "byte") })
    .advice = Cette taille compte des éléments alors qu'elle doit compter des octets. Multipliez-la par `sizeof(…)`, et regardez aussi les copies.
cause-multiple = { cause-count-for-bytes }
    .advice = La taille et l'indice diffèrent d'un facteur entier. Comparez les deux : le type dans `sizeof(…)`, les canaux, les pas et le nombre de threads.
cause-too-short = les accès du kernel s'étendent sur { COUNT($reach, "byte") }, alors que la taille { $origin } est de { $bytes }
    .advice = Le kernel respecte les tailles qu'il a reçues : ce sont donc elles qui ne concordent pas avec la taille du tampon. Comparez le nombre et le type de part et d'autre.
cause-one-too-far = le dernier bloc ne dépasse que de ce seul élément
    .advice = Cherchez un `<=` à la place d'un `<`, un voisin du dernier élément, comme `i + 1`, ou un tampon trop court d'un élément.
cause-no-guard = l'indice du thread est { $index }, le premier pour lequel il n'y a pas de données
    .advice = Une grille est arrondie au nombre entier de blocs supérieur, si bien que certains threads n'ont pas d'élément. Vérifiez la garde qui doit les empêcher d'atteindre cette ligne. Sur un GPU, cela passe souvent inaperçu.
cause-reaches = { cause-too-short }
    .advice = { out-of-bounds.advice }
cause-pitch-as-count = le pitch du tampon est de { COUNT($pitch, "byte") }, et le kernel semble avancer d'autant d'éléments à chaque ligne
    .advice = Un pitch compte des octets. Accédez à une ligne par un pointeur sur `char`, ou divisez le pitch par `sizeof(…)`.
cause-no-dynamic-shared-memory = le lancement ne donne pas de mémoire partagée dynamique
    .advice = Un tableau `extern __shared__` tient sa taille, en octets, de la troisième valeur de `<<<…>>>`, ou de `shared_mem_bytes` dans un hôte en Rust.
cause-grid-and-block-swapped = le lancement a { COUNT($blocks, "block") } de { COUNT($threads, "thread") }, alors que c'est l'inverse qui conviendrait au tableau
    .advice = { reason-grid-and-block-swapped.advice }
cause-count-filled = { $fill } ne couvre que { $filled } des { COUNT($bytes, "byte") } du tampon, c'est-à-dire autant d'octets qu'il a d'éléments
    .advice = Cette taille compte des éléments alors qu'elle doit compter des octets. Multipliez-la par `sizeof(…)`.
cause-partly-filled = { $fill } ne couvre que { $filled } des { COUNT($bytes, "byte") } du tampon
    .advice = Comparez la taille de cette copie ou de ce remplissage à la partie du tampon que lit le kernel.
cause-pitch-ignored = les lignes du tampon se suivent avec un pas de { COUNT($pitch, "byte") }, et le kernel ne reçoit pas ce pitch
    .advice = `cudaMallocPitch` ajoute une marge à la fin de chaque ligne. Pour passer d'une ligne à la suivante, avancez du pitch, et non de la largeur.
cause-copy-of-multiple = c'est { $times } fois trop
    .advice = Les allocations comme les copies comptent des octets. Cherchez un `sizeof(…)` qui, dans l'une des deux, manque, figure deux fois ou porte sur un autre type.
cause-address-of-pointer = cette variable est un pointeur
    .advice = Retirez le `&` : une copie prend le pointeur lui-même, et non son adresse.
cause-same-buffer = le lancement passe ce même tampon à la fois comme argument { $first } et comme argument { $second }
    .advice = Des threads écrasent ce que d'autres n'ont pas encore lu, et aucune barrière ne peut y remédier. Donnez au lancement un tampon où lire et un autre où écrire.
cause-across-blocks = des threads de blocs différents entrent en concurrence de la même façon
    .advice = { race-across-blocks.advice }
cause-same-element = Deux threads calculent le même indice, et aucune barrière ne peut y remédier. Si chacun doit avoir ses propres éléments, regardez l'indice : avance-t-il d'autant de valeurs qu'en écrit un thread ? Si un seul thread doit écrire pour tous, ne laissez écrire que celui-là. Une valeur initiale dont plusieurs blocs ont besoin doit être fixée avant le lancement.
cause-lost-update = Chaque thread lit la valeur, la modifie et la réécrit : une mise à jour peut donc en annuler une autre, et aucune barrière ne peut y remédier. Si les threads doivent partager cette valeur, mettez-la à jour par une opération atomique. Sinon, regardez l'indice.
cause-overlap = dans le même temps, chaque élément écrit l'est par { FIGURE($writers) } threads en moyenne
    .advice = Des threads différents calculent le même indice. Calculez-le pour deux threads voisins, puis pour deux blocs : avance-t-il d'autant de valeurs qu'en écrit un thread ?
cause-unused-axis = dans le même temps, chaque élément écrit est commun à { FIGURE($writers) } threads, qui ne diffèrent que par `threadIdx.y`
    .advice = Le lancement a des blocs à deux dimensions, et l'indice du kernel ignore la seconde. Mettez les deux en accord.
cause-flat-launch = le kernel utilise `threadIdx.y`, alors que le lancement n'a qu'une dimension : tous les indices `.y` valent donc 0
    .advice = Le kernel et le lancement doivent s'accorder sur la forme de la grille. Donnez des lignes au lancement, ou faites travailler le kernel à partir d'un seul indice.
cause-size-of-pointer = c'est la taille d'un pointeur
    .advice = Le `sizeof` d'un pointeur n'est pas la taille de ce sur quoi il pointe. Prenez la taille de la variable copiée.

## The host's own memory.

host-overrun = { $has_name ->
    [true] cette copie { action } { COUNT($size, "byte") } dans `{ $variable }`, qui en compte { $buffer_size }
   *[false] cette copie { action } { COUNT($size, "byte") } dans un tampon de l'hôte qui en compte { $buffer_size }
}
    .advice = Comparez la taille de la copie, ainsi que les lignes et le pitch d'une copie 2D, à la taille du tableau de l'hôte.
host-out-of-bounds = l'hôte { action } { COUNT($size, "byte") } à partir de l'octet { $offset } d'un tampon de { COUNT($buffer_size, "byte") }
    .advice = Comparez la plage de valeurs de cet indice à la taille allouée, qui se compte en octets.
host-uses-freed = l'hôte { action } une zone de mémoire qui a été libérée
    .advice = { reason-use-after-free.advice }

memory-kind = { $memory ->
    [managed] de la mémoire unifiée
    [pinned] de la mémoire verrouillée
    [registered] de la mémoire enregistrée
   *[device] de la mémoire du device
}
    .advice = { $memory ->
        [pinned] Ce que donne `cudaMallocHost` ou `cudaHostAlloc` se libère avec `cudaFreeHost`.
        [registered] Appelez `cudaHostUnregister`, puis libérez la mémoire de la façon qui correspond à son allocation.
       *[device] Ce que donne `cudaMalloc` ou `cudaMallocManaged` se libère avec `cudaFree`.
    }

slip-wrong-release = `free` ou `delete` reçoit { memory-kind }
    .advice = { memory-kind.advice }
slip-early-elapsed-time = l'hôte demande un temps écoulé avant d'avoir attendu l'événement de fin
    .advice = Enregistrer un événement ne fait que le placer dans une file. Attendez-le d'abord, par exemple avec `cudaEventSynchronize` ; d'ici là, l'appel échoue et ne donne aucun temps.
slip-lost-output = ce kernel affiche du texte, et le programme se termine sans l'attendre : ce texte est donc perdu
    .advice = Un lancement rend la main aussitôt, et ce qu'affiche un kernel n'apparaît que lorsque l'hôte attend. Appelez `cudaDeviceSynchronize()` avant la fin.
slip-host-uses-variable = l'hôte { action } une variable `__device__` ou `__constant__` directement
    .advice = Sur un GPU, l'hôte utilise alors sa propre copie, qu'aucun kernel ne voit. Utilisez `cudaMemcpyToSymbol` ou `cudaMemcpyFromSymbol`.
slip-variable-as-argument = l'argument { $position } est une variable `__device__` ou `__constant__`, dont l'adresse sur l'hôte est inutilisable sur le device
    .advice = Désignez la variable par son nom dans le kernel, ou passez le pointeur que donne `cudaGetSymbolAddress`.

## Work that nothing orders.

this-work = { $work ->
    [launch] ce lancement
    [copy] cette copie
    [fill] ce remplissage
    [free] cet appel
   *[host] l'hôte
}
other-work = { $earlier ->
    [launch] lancement
    [fill] remplissage
    [allocation] allocation
    [parent] kernel parent
   *[copy] copie
}
earlier-work = { $there ->
    [none] { $earlier ->
        [launch] un { other-work } antérieur
        [fill] un { other-work } antérieur
        [parent] un { other-work } antérieur
       *[other] une { other-work } antérieure
    }
   *[known] { $earlier ->
        [launch] le { other-work } { $there }
        [fill] le { other-work } { $there }
        [allocation] l'{ other-work } { $there }
        [parent] le { other-work } { $there }
       *[copy] la { other-work } { $there }
    }
}
still-in-use = une zone de mémoire qui est peut-être encore en cours { $earlier_action ->
    [Read] de lecture
   *[Write] d'écriture
} par { $earlier_work }
unordered = { this-work } { action } { still-in-use }
    .advice = Les deux sont dans des streams différents, et rien n'oblige l'un à attendre l'autre ; un stream non bloquant n'attend même pas le stream par défaut. Mettez les deux dans le même stream, attendez un événement enregistré après le premier, ou donnez à chacun sa propre mémoire.
unordered-allocation = { this-work } utilise une zone de mémoire qui n'a peut-être pas encore été créée par { $earlier_work }
    .advice = La mémoire obtenue par `cudaMallocAsync` n'existe que pour les opérations suivantes de ce stream. Faites attendre à tout autre stream un événement enregistré après l'allocation.
unordered-free = cet appel libère { still-in-use }
    .advice = `cudaFreeAsync` n'attend que son propre stream. Libérez la mémoire dans le stream de sa dernière utilisation, ou attendez d'abord un événement enregistré après celle-ci.
unordered-parent = { unordered }
    .advice = Un kernel enfant s'exécute en même temps que son parent, qui ne peut pas l'attendre. Finissez d'écrire l'entrée de l'enfant avant le lancement, avec `__syncthreads()` si d'autres threads l'écrivent, et utilisez ses résultats dans un lancement placé dans `cudaStreamTailLaunch`.
unordered-host = { unordered }
    .advice = Un lancement ou une copie asynchrone rend la main aussitôt. Attendez d'abord le device, le stream de cette opération, ou un événement enregistré après elle.

## Remarks.

remark-unwritten-download = cette copie rapatrie { COUNT($bytes, "byte") }, et rien n'a été écrit dans { $unwritten } d'entre eux, à partir de l'octet { $first }
    .advice = Ces octets contiennent n'importe quoi, et souvent des zéros, par chance. Vérifiez que la grille est arrondie vers le haut et couvre toutes les données, et que ce tampon est bien celui où écrit le kernel.
remark-short-download = cette copie rapatrie { COUNT($bytes, "byte") }, alors que les écritures du kernel s'étendent sur { $written } octets
    .advice = Le reste du résultat n'arrive jamais à l'hôte. La taille d'une copie se compte en octets.
remark-leak = { $count ->
    [1] le tampon de { COUNT($bytes, "byte") } alloué ici n'est jamais libéré
   *[other] { $count } tampons alloués ici, de { COUNT($bytes, "byte") } au total, ne sont jamais libérés
}
    .advice = La fin du programme libère cette mémoire. Dans une boucle ou un long programme, une fuite épuise la mémoire du GPU.
remark-memset-value = `cudaMemset` reçoit { VALUE($value) } et met chaque octet à { $byte }, ce qui donne { $integer } pour un `int` et { VALUE($float) } pour un `float`
    .advice = Cette fonction remplit des octets, pas des éléments, et prend la valeur avant la taille. Pour une autre valeur que 0, écrivez un kernel ou faites une copie depuis l'hôte.
remark-unawaited-launch = le programme se termine sans attendre ce lancement
    .advice = On ne voit jamais ni ses résultats ni ses erreurs. Rapatriez les résultats, ou appelez `cudaDeviceSynchronize()`.
remark-not-finite = { $is_nan ->
    [true] les résultats contiennent un NaN ou un infini, et { $subject } produit ici le premier NaN du lancement
   *[false] les résultats contiennent un infini ou un NaN, et { $subject } produit ici le premier infini du lancement
}
    .advice = { $is_nan ->
        [true] Cherchez une division de 0 par 0, ou la racine ou le logarithme d'un nombre négatif.
       *[false] Cherchez une division par 0, le logarithme de 0, ou une valeur trop grande pour son type.
    }
remark-read-beside-atomic = { $subject } lit, par une lecture ordinaire, une valeur que d'autres threads mettent à jour par une opération atomique
    .advice = La valeur peut être périmée dès la ligne suivante. Ce n'est sans conséquence que si la lecture sert seulement à éviter une opération atomique qui n'aurait rien changé.
remark-skipped-barrier = { $subject } attend à cette barrière, tandis que d'autres threads la contournent et vont jusqu'à la fin du kernel
    .advice = CUDA n'autorise `__syncthreads()` dans une branche ou une boucle que si tout le bloc la parcourt de la même façon. Sortez-en la barrière.
remark-aliased-shared-arrays = `{ $first }` et `{ $second }` sont tous deux `extern __shared__`, et désignent donc la même mémoire
    .advice = Un bloc n'a qu'une zone de mémoire partagée dynamique. Déclarez un seul tableau, et faites pointer le second dans cette zone, après le premier.
remark-repeated-work = chaque élément est écrit ici par { FIGURE($writers) } threads en moyenne
    .advice = Tous sauf un travaillent pour rien. Vérifiez que l'indice diffère d'un thread à l'autre et d'un bloc à l'autre, et que le pas d'une boucle saute les éléments de tous les autres threads.
remark-serial-work = un seul des { COUNT($threads, "thread") } du lancement fait presque tout le travail
    .advice = Le travail n'est pas parallèle : un thread de GPU, à lui seul, est bien plus lent qu'un CPU. Donnez à chaque thread sa part.
remark-compiler-warning = le compilateur avertit : { $complaint }
remark-printf-format = ce `printf` ne correspond pas à ses arguments : { $complaint }
    .advice = Il affiche n'importe quoi ou plante. Donnez à chaque conversion un argument, du type qu'elle attend.
