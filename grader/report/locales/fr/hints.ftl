### The hints for a mistake that nobody seeded. None may tell the edit that mends it.

hint-heading-own = { $exercise } · une erreur qui vient de vous
hint-searching = Recherche de la ligne en essayant de petites modifications sur une copie de votre code, pendant 30 s au plus…
hint-progress = Recherche de la ligne : { $tried } modifications essayées sur une copie de votre code, en { $taken } (Ctrl-C pour arrêter)
hint-none-given = Il n'y a pas d'autre piste, car ce cours n'en donne pas.
hint-unknown = Je ne sais pas où est l'erreur : aucune des petites modifications que j'ai essayées ne fait réussir les cas. Il y a donc peut-être plusieurs erreurs, ou une erreur plus importante.
hint-shows-at = Elle se manifeste à la ligne { $place }, mais ce n'est pas forcément là qu'elle commence.
hint-changed-lines = Depuis la vérification précédente, vous avez modifié { $changes }.
hint-usual-causes = Pour ce symptôme, en général : { $advice }
hint-use-the-debugger = `grader debug { $exercise }` s'arrête au premier endroit où les choses tournent mal, et `grader diff { $exercise }` montre tout ce que vous avez modifié.
hint-in-your-code = Dans votre code, regardez { $place }. { $support }

## The second step: the part of the code.

hint-follow-one = Suivez-y le premier thread et le dernier, instruction par instruction.
hint-follow-two = Imaginez qu'à cet endroit un thread ait beaucoup d'avance sur un autre.
hint-follow = { $purpose ->
        [launch] Suivez les nombres qui entrent dans le lancement.
        [memory] Suivez la taille des tampons, et ce qui est copié de l'un à l'autre.
        [loop] Suivez une boucle pendant son premier tour et son dernier.
        [test] Suivez ce qui décide quels threads ou quels éléments participent.
        [index] Suivez le calcul d'un indice.
        [setting] Passez en revue les constantes, et ce qui dépend de chacune.
       *[value] Suivez les valeurs qui y sont calculées, sur un petit cas.
    }
hint-part = { $has_lines ->
        [false] L'erreur est dans { $file }.
       *[true] { $has_function ->
            [true] L'erreur est dans `{ $function }`, quelque part aux lignes { PLAIN($first) } à { PLAIN($last) } du fichier { $file }.
           *[false] L'erreur est quelque part aux lignes { PLAIN($first) } à { PLAIN($last) } du fichier { $file }.
        }
    }

## The third step: the line, a question about it, and why it is believed.

hint-line = { $is_gap ->
        [true] Il manque quelque chose à { $file }:{ PLAIN($line) }, après la ligne { PLAIN($before) }.
       *[false] Regardez { $file }:{ PLAIN($line) } : `{ $quoted }`.
    }
support-proof = Une modification à cet endroit suffit à faire réussir tous les cas.
support-pair = Il y a une seconde erreur ailleurs : une fois les deux corrigées, tous les cas réussissent.
support-stage = Avec une modification à cet endroit, seuls les bogues propres au TP apparaissent. C'est une forte présomption, mais pas une preuve.
support-improvement = Une modification à cet endroit corrige une partie de ce qui est faux, mais les cas échouent encore : ce n'est donc pas prouvé.
support-compiler = Le compilateur s'arrête à cet endroit, et la cause peut se trouver à la ligne précédente.

## The kinds of mistake. Each has a name, the idea that the first hint gives, and the question of the third.

concept-of-purpose = { $purpose ->
        [launch] Il s'agit du lancement : il doit démarrer un thread pour chaque part du travail, et donner au kernel ce qu'il attend.
        [memory] Il s'agit des tailles et des copies : chaque tampon doit pouvoir contenir, et recevoir, tout ce que le kernel utilise.
        [loop] Il s'agit de l'étendue d'une boucle : où elle commence, comment elle avance et où elle s'arrête.
        [test] Il s'agit d'une condition : elle doit laisser passer exactement les threads ou les éléments pour lesquels il y a du travail.
        [index] Il s'agit du calcul des indices : chaque thread doit trouver ses propres éléments, dans une mémoire qui n'est qu'une longue ligne.
        [setting] Il s'agit d'une constante : elle doit s'accorder avec les données, et avec le code qui en dépend.
       *[value] Il s'agit de ce que le code calcule : chaque opération doit utiliser les bonnes valeurs, de la bonne façon.
    }

idea-bound = une comparaison
    .concept = Il s'agit d'une borne : une comparaison décide si la première ou la dernière valeur fait partie d'un intervalle.
    .question = Quelles sont la première et la dernière valeur que ce code laisse passer, et quelles devraient-elles être ?
idea-condition = une condition
    .concept = { concept-of-purpose }
    .question = Dites la condition à voix haute, pour un thread qui doit la remplir et pour un autre qui ne le doit pas. Est-elle juste pour les deux ?
idea-operator = un opérateur
    .concept = { concept-of-purpose }
    .question = Faites le calcul à la main, avec de petits nombres. Chaque opérateur fait-il ce que vous voulez ?
idea-update = une mise à jour
    .concept = Il s'agit de la façon dont une variable change d'une fois à la suivante.
    .question = Que devrait contenir la variable après deux exécutions de ce code, et que contient-elle ?
idea-constant = un nombre
    .concept = { concept-of-purpose }
    .question = D'où vient chaque nombre de cette ligne ? Est-il juste pour tous les cas ?
idea-axis = un axe ou un champ
    .concept = Il s'agit des axes et des champs : `.x`, `.y` et `.z` correspondent chacun à une direction, ou à un canal.
    .question = Sur quelle direction ou quel canal porte cette ligne ? Toutes ses parties concordent-elles ?
idea-builtin = une variable prédéfinie
    .concept = Il s'agit de la place d'un thread dans la grille : `threadIdx` et `blockIdx` sont des positions, tandis que `blockDim` et `gridDim` sont des tailles.
    .question = Que donne ce code pour le thread 1 du bloc 2, et que devrait-il donner ?
idea-variable = la mauvaise variable
    .concept = { concept-of-purpose }
    .question = Dites ce que représente chaque nom de cette ligne. Chacun est-il bien celui que vous voulez ?
idea-missing-term = un terme ou un facteur manquant
    .concept = { concept-of-purpose }
    .question = Que compte ce code : des octets, des éléments, des lignes ou des threads, et à partir d'où ? Faites le calcul sur un petit cas. Qu'est-ce qui est oublié ?
idea-extra-term = un terme ou un facteur de trop
    .concept = { concept-of-purpose }
    .question = Faites le calcul sur un petit cas. Pouvez-vous dire pourquoi chacune de ses parties est là ?
idea-rounding = un arrondi
    .concept = Il s'agit d'un arrondi : une division d'entiers laisse tomber son reste.
    .question = Que donne ce code quand la division ne tombe pas juste ? Est-ce suffisant ?
idea-grouping = l'ordre des opérations
    .concept = { concept-of-purpose }
    .question = Dans quel ordre les opérateurs sont-ils appliqués ? Est-ce l'ordre que vous voulez ?
idea-order = deux choses interverties
    .concept = { concept-of-purpose }
    .question = Dites ce qui doit figurer à chaque position de cette ligne. Chaque chose est-elle à sa place ?
idea-function = la mauvaise fonction
    .concept = Il s'agit de ce que fait une fonction de bibliothèque, qui n'est pas toujours ce que son nom laisse penser.
    .question = Que fait exactement la fonction de cette ligne ? Est-ce ce dont vous avez besoin ?
idea-barrier = une barrière
    .concept = Il s'agit de l'ordre entre les threads : chacun avance à son rythme, sauf si quelque chose le fait attendre.
    .question = Quels threads utilisent la même mémoire avant ce point et après ? Qu'est-ce qui les oblige tous à s'attendre les uns les autres ?
idea-wait = une attente manquante
    .concept = Il s'agit de l'ordre entre l'hôte et le device : un lancement rend la main avant que son kernel se soit exécuté.
    .question = Qu'est-ce que l'hôte utilise ensuite, et comment sait-il que le device a fini de s'en servir ?
idea-guard = une garde
    .concept = Il s'agit de savoir quels threads ont le droit de faire quoi : tous les threads n'ont pas un élément, et tous les éléments n'ont pas tous leurs voisins.
    .question = Quels threads arrivent jusqu'ici ? Lesquels n'ont pas à faire l'accès qui suit ?
idea-atomic = une mise à jour qui n'est pas atomique
    .concept = Il s'agit d'une mise à jour que font de nombreux threads : c'est une lecture puis une écriture, et d'autres peuvent s'intercaler entre les deux.
    .question = Que reste-t-il en mémoire quand deux threads exécutent ce code au même instant ?
idea-initial-value = une valeur initiale
    .concept = Il s'agit du point de départ d'une valeur : les variables et la mémoire contiennent n'importe quoi tant qu'elles ne sont pas initialisées.
    .question = Quel est son contenu juste avant la première utilisation, et quel doit-il être ?
idea-type = un type
    .concept = Il s'agit des types : chacun a une taille, une plage de valeurs et une précision, et une conversion peut réduire chacune des trois.
    .question = Quelles sont ici la plus grande et la plus petite valeur, et peut-il y avoir une partie fractionnaire ? Chaque type convient-il ?
idea-sharing = mémoire partagée ou locale
    .concept = Il s'agit de savoir qui voit une variable : chaque thread a la sienne, sauf si le bloc la partage.
    .question = Combien d'exemplaires de cette variable un bloc a-t-il, et combien devrait-il en avoir ?
idea-copy = une copie
    .concept = Il s'agit des deux mémoires : l'hôte et le device ne voient chacun que la leur, et il faut transférer les données de l'une à l'autre.
    .question = Où sont les données à ce moment-là, et où l'opération suivante va-t-elle les chercher ?
idea-extra-statement = une instruction de trop
    .concept = Il s'agit des opérations qu'effectue un thread : une opération de trop peut défaire un autre travail, ou l'empêcher de se faire.
    .question = À quoi sert cette instruction, et qu'est-ce qu'elle défait ou interrompt ?
idea-missing-update = une mise à jour manquante
    .concept = Il s'agit de la façon dont une variable change d'un tour de boucle au suivant.
    .question = Quelles variables devraient être différentes au tour suivant de la boucle ? Qu'est-ce qui modifie chacune d'elles ?
idea-placement = une instruction mal placée
    .concept = Il s'agit du moment où une instruction s'exécute : combien de fois, dans quels threads, et avant ou après quoi.
    .question = Quels threads exécutent ce code, combien de fois, et que doit-il s'être passé auparavant ?
idea-flow = le flot de contrôle
    .concept = Il s'agit du flot de contrôle : quelles instructions dépendent d'une branche ou d'une boucle, et où mène un saut.
    .question = Quelle instruction s'exécute juste après celle-ci ? Est-ce celle que vous voulez ?
idea-change = une ligne modifiée
    .concept = { concept-of-purpose }
    .question = Vous avez modifié ce code. Que faisait-il avant, et que fait-il maintenant ?
idea-syntax = du code qui ne compile pas
    .concept = Le code ne compile pas, et seule la première erreur compte, car les autres en découlent souvent.
    .question = D'après l'erreur, qu'est-ce qui est attendu ici, ou qu'est-ce qui est inconnu ?
