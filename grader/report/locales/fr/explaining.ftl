### explain.

## Errors

explain-does-not-build = Il n'y a rien à expliquer tant que le code ne compile pas.
explain-program-has-no-cases = un programme complet n'a pas de cas ; donnez ses arguments après `--`
explain-exercise-has-no-arguments = un exercice ne prend pas d'arguments ; choisissez l'un de ses cas avec --case
explain-bad-width = --width { PLAIN($width) } ne convient pas à la sortie ({ $shape }) ; cette largeur doit diviser la longueur du résultat d'un programme complet
explain-too-large = l'exécution copie plus de données qu'une trace ne peut en contenir ({ $gibibytes } Gio) ; essayez une entrée plus petite
explain-damaged = le programme a écrasé la trace de sa propre exécution ; `grader exec` montrera peut-être où il écrit hors limites
explain-unsteady = deux exécutions du programme donnent des résultats de tailles différentes, donc aucune ne peut être expliquée ; donnez-lui une entrée fixe

## The story

explain-cell = l'élément ({ PLAIN($x) }, { PLAIN($y) })
explain-channel = { $is_picture ->
    [true] le canal { $channel ->
        [0] rouge
        [1] vert
        [2] bleu
       *[other] alpha
    } dans { $place }
   *[false] le membre { PLAIN($channel) } dans { $place }
}
explain-first = { $is_first ->
    [true] la première valeur fausse, { $name },
   *[false] { $name }
}
explain-value = { $expected ->
    [none] { $name } vaut { $value }
   *[other] { $name } vaut { $value } et devrait valoir { $expected }
}
explain-right = { $name } vaut { $value }, ce qui est juste
explain-unwritten = { $expected ->
    [none] { $name } n'a reçu aucune écriture
   *[other] { $name } n'a reçu aucune écriture et devrait valoir { $expected }
}
explain-result = { $is_exercise ->
    [true] l'hôte produit lui-même la sortie ; il s'agit donc ici de `{ $buffer }`, le dernier résultat sur le device
   *[false] il s'agit ici de `{ $buffer }`, le dernier résultat du programme sur le device
}
explain-no-result = l'exécution ne laisse aucun résultat sur le device, il n'y a donc aucune valeur à expliquer
explain-no-launch = aucun kernel n'a été lancé
explain-launch = { $launches ->
    [1] `{ $kernel }`
   *[other] `{ $kernel }` (lancement { $launch } sur { $launches })
}
explain-writer = { $writers ->
    [1] { $who } a écrit cette valeur, dans { $launch }
   *[other] { $writers } threads de { $launch } ont écrit à cet emplacement, et le dernier est { $who }
}
explain-library = une bibliothèque a écrit cette valeur, et on ne peut pas remonter plus loin
explain-writer-untraced = le bloc du thread qui a écrit cette valeur fait plus d'accès qu'une trace ne peut en contenir ; essayez une entrée plus petite
explain-uploaded = aucun thread n'a écrit à cet emplacement, qui contient donc toujours ce que l'hôte a envoyé
explain-filled = aucun thread n'a écrit à cet emplacement, qui contient donc toujours la valeur dont l'hôte l'a rempli
explain-not-downloaded = aucune copie depuis le device n'a rapatrié cette valeur ; l'emplacement contient donc ce que l'hôte y avait mis
explain-none-written = { $launch } n'a rien écrit du tout dans ce tampon
explain-nearest = l'emplacement écrit le plus proche est { $value } ; c'est { $who } qui l'a écrit, dans { $launch }
explain-next = { $is_next ->
    [true] le suivant, { $who },
   *[false] { $who }
}
explain-idle = { $has_line ->
    [true] { $who } n'a rien écrit, et s'est terminé après le test de cette ligne
   *[false] { $who } n'a rien écrit
}
explain-busy = { $has_line ->
    [true] { $who } a seulement écrit { $wrote }, et s'est terminé après le test de cette ligne
   *[false] { $who } a seulement écrit { $wrote }
}
explain-edge = le lancement n'a aucun thread au-delà de celui-ci : sa grille de { $grid } avec des blocs de { $block } donne { COUNT($threads, "thread") }, pour { $is_picture ->
    [true] { COUNT($pixels, "pixel") }
   *[false] { COUNT($pixels, "element") }
}
explain-overlap = les blocs de ce lancement se chevauchent : le nombre moyen de blocs par emplacement écrit est de { FIGURE($overlap) }
explain-tested = { $is_all ->
    [true] les threads ne font que tester ces données, pour choisir leurs branches
   *[false] parmi ces éléments, il y en a { $count } que les threads ne font que tester, pour choisir une branche
}
explain-elements = { $count } éléments de `{ $buffer }`
explain-part = { $count ->
    [0] { $what }
    [1] { $what } (ligne { $lines })
   *[other] { $what } (lignes { $lines })
}
explain-reads = { $launches ->
    [0] cette valeur provient de { $parts }
    [1] cette valeur provient de { $parts }
   *[other] cette valeur provient de { $parts }, à travers { $launches } lancements
}
explain-no-reads = aucune entrée n'intervient dans cette valeur
explain-incomplete = la chaîne est trop longue pour être remontée jusqu'au bout ; certains de ces éléments sont donc des résultats d'autres blocs
explain-missing = le calcul omet { COUNT($count, "element") } dont dépend la valeur juste : { $elements }
explain-extra = le calcul utilise { COUNT($count, "element") } dont la valeur juste ne dépend pas : { $elements }
explain-right-inputs = { $is_sure ->
    [true] ce sont exactement les entrées dont dépend la valeur juste ; regardez donc ce que le code en fait
   *[false] le calcul n'omet aucune des entrées dont dépend la valeur juste
}
explain-race-side = { $who } { $action } cet emplacement { $barriers }
explain-no-barriers = et ne rencontre jamais de barrière
explain-same-barrier = entre deux de ses passages à la barrière de la ligne { PLAIN($before) }
explain-barriers = { $before ->
    [none] avant sa première barrière, celle de la ligne { PLAIN($after) }
   *[other] { $after ->
        [none] après sa dernière barrière, celle de la ligne { PLAIN($before) }
       *[other] entre les barrières des lignes { PLAIN($before) } et { PLAIN($after) }
    }
}
explain-race-cause = { $spans_blocks ->
    [true] ils sont dans des blocs différents, et aucune barrière n'impose d'ordre entre les blocs
   *[false] aucune barrière ne sépare les deux accès, donc l'un comme l'autre peut avoir lieu en premier
}
explain-sketch = `{ $name }`, x de { PLAIN($left) } à { PLAIN($right) }, y de { PLAIN($top) } à { PLAIN($bottom) }{ $is_cut ->
    [true] {" "}(d'autres sont hors du cadre)
   *[false] {""}
} :
explain-sketch-row = `{ $name }`, éléments { PLAIN($left) } à { PLAIN($right) }{ $is_cut ->
    [true] {" "}(d'autres sont hors du cadre)
   *[false] {""}
} :
explain-key-read = lu
explain-key-missing = omis
explain-key-extra = ne devrait pas servir
explain-key-both = mauvais canal
explain-offer-debug = Exécuter pas à pas : { $command }
explain-offer-page = Pour voir chaque valeur et chaque thread, ajoutez : --html explain.html

## The page's timeline

timeline-allocate = allouer { $name }, { COUNT($bytes, "byte") }
timeline-free = libérer { $name }
timeline-fill = remplir { COUNT($bytes, "byte") } dans { $to }
timeline-upload = envoyer { COUNT($bytes, "byte") } vers { $to }
timeline-download = rapatrier { COUNT($bytes, "byte") } depuis { $from }
timeline-copy = copier { COUNT($bytes, "byte") } depuis { $from } vers { $to }
timeline-launch = { $kernel }<<<{ $grid }, { $block }>>>({ $buffers }){ $state ->
    [faulted] , qui plante
    [endless] , qui ne se termine pas
   *[ended] {""}
}
timeline-wait = { $is_all ->
    [true] attendre la fin de tout le travail
   *[false] l'hôte attend ce stream
}
timeline-record = enregistrer l'événement { $event }
timeline-wait-event = attendre l'événement { $event }
timeline-elapsed = lire le temps écoulé de l'événement { $start } à l'événement { $stop }
timeline-refused = un appel échoue avec { $error }
timeline-gap = { $count ->
    [one] { $count } autre appel
   *[other] { $count } autres appels
}

## The page

view-title = Quel thread a fait quoi
view-needs-script = Cette page a besoin de JavaScript.
view-window = La sortie compte { $width }×{ $height } valeurs ; la trace ne couvre donc que x de { PLAIN($x) } à { PLAIN($right) } et y de { PLAIN($y) } à { PLAIN($bottom) }. Choisissez un autre endroit avec --at.
view-window-row = La sortie compte { $count } éléments ; la trace ne couvre donc que les indices { PLAIN($x) } à { PLAIN($right) }. Choisissez un autre endroit avec --at.
view-tab-values = Valeurs
view-tab-thread = Threads
view-tab-shared = Mémoire partagée
view-tab-warp = Warp
view-tab-timeline = Chronologie
view-colour-by = Colorer par
view-colour-value = valeur
view-colour-block = bloc
view-colour-warp = warp
view-colour-writers = nombre de threads qui écrivent
view-keys = Cliquez sur une case, ou déplacez-vous avec les flèches. + et − zooment, 0 ajuste la vue, et la faire glisser la déplace.
view-source = Code source
view-debug = Pour s'arrêter dans ce thread :
view-launch-label = Lancement
view-thread-map = Les threads du lancement
view-key-wrote = a écrit en mémoire globale
view-key-helped = n'a fait que lire, ou utiliser la mémoire partagée
view-key-idle = n'a pas accédé à la mémoire
view-key-write = écrit
view-key-fault = l'accès signalé par le constat
view-key-now = écrit dans cette phase
view-key-earlier = écrit plus tôt
view-key-unwritten = pas encore écrit
view-key-read-unwritten = lu avant d'être écrit
view-key-race = accès concurrent
view-previous = Précédent
view-next = Suivant
view-column-line = Ligne
view-column-access = Accès
view-column-count = Nombre de fois
view-column-elements = Éléments
view-column-requests = Requêtes
view-column-sectors = Secteurs par requête
view-column-conflicts = Conflits par requête
view-totals = Tous les blocs tracés de ce lancement
view-in-order = Dans l'ordre des appels de l'hôte. Les travaux de streams différents peuvent se recouvrir.

## The script puts words where the variables of these are, so none may choose by a variable.

view-action-read = lit
view-action-write = écrit
view-action-atomic = met à jour
view-thread = thread { $thread } du bloc { $block }
view-launch = { $number } : { $kernel }
view-value = { $name } vaut { $value }.
view-should-be = La valeur attendue est { $expected }.
view-never-written = { $name } n'a reçu aucune écriture.
view-written-by = Écriture faite par le { $thread }, au lancement { $launch }, à la ligne { $line }.
view-writers = Threads qui y ont écrit pendant ce lancement : { $count }.
view-writer-not-shown = Le thread qui a écrit cette valeur n'est pas sur cette page.
view-nearest = Au plus près :
view-reads = { $name }, éléments lus : { $count }
view-missing = , omis : { $count }
view-extra = , qui ne devraient pas servir : { $count }
view-reads-unknown = Cette valeur dépend de trop d'éléments pour cette page ; demandez-la avec --at.
view-zoom-in = Zoom avant
view-zoom-out = Zoom arrière
view-fit = Ajuster
view-cell = { $name }[{ $index }]
view-idle = Il n'accède pas à la mémoire.
view-left = Son dernier test est à la ligne { $line }.
view-not-traced = Aucun bloc de ce lancement n'est sur cette page.
view-touch = Le constat porte sur { $name }[{ $index }]. Éléments dans { $name } : { $count }.
view-no-shared = Ce bloc n'utilise pas de mémoire partagée.
view-phase = Bloc { $block }, phase { $phase } sur { $phases } : entre { $before } et { $after }.
view-phase-start = le début du kernel
view-phase-end = la fin
view-barrier = la barrière de la ligne { $line }
view-phase-counts = Cases écrites : { $written }. Lues : { $read }. Lues avant d'être écrites : { $unwritten }. En accès concurrent : { $races }.
view-shared-access = le { $thread } { $action } cette case à la ligne { $line }
view-shared-untouched = Aucun thread n'utilise cette case dans cette phase.
view-no-requests = Ce warp ne fait aucun accès à la mémoire.
view-warp = Warp { $warp } du bloc { $block }
view-request-global = Voies : { $lanes }. Requêtes : { $requests }. Secteurs de 32 octets : { $sectors }. Chaque cadre est un secteur, et chaque nombre une voie.
view-request-shared = Voies : { $lanes }. Requêtes : { $requests }. Conflits de bancs : { $conflicts }. Chaque colonne est un banc, chaque case un mot, et chaque nombre une voie.
view-visit = Passage { $visit } sur { $visits }
view-sector = octet { $index }
view-bank = banc { $number }
view-host = Hôte
view-default-stream = Stream par défaut
view-stream = Stream { $number }
view-line = ligne { $line } : { $action } { $name }
view-wrong = faux
view-right = juste
view-no-writer = jamais écrit
view-one-writer = écrit par un thread
view-two-writers = deux
view-more-writers = davantage
view-by-block = Chaque couleur est un bloc.
view-by-warp = Chaque couleur est un warp.
view-channel = canal { $number }
view-mark-finding = erreur
view-mark-read = lit
view-mark-write = écrit
view-mark-left = sort
view-mark-call = appel
