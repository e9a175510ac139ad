### `grader new`.

new-guessed = Ce que le grader a deviné, et que vous pouvez entièrement modifier dans exercise.toml :
new-wrote = Le grader a écrit exercises/{ $name } et solutions/{ $name }, avec { COUNT($stages, "stage") } :
new-next = L'exercice est vérifié. Reformulez le README et les pistes avec vos propres mots, et après toute autre modification, lancez : grader verify { $name }
new-bad-name = `{ $name }` ne peut pas servir de nom à un exercice ; utilisez au plus 64 caractères : lettres, chiffres, - et _
new-exists = { $path } existe déjà ; choisissez un autre nom, ou déplacez-le
new-missing = { $path } n'existe pas ; vérifiez son orthographe, et le dossier où vous êtes
new-no-sources = { $path } ne contient aucun fichier .cu, .cpp ou .c ; indiquez le dossier du code du TP
new-too-many-files = { $path } contient plus de { $most } fichiers ; indiquez un dossier qui ne contient que ce TP
new-file-too-large = { $path } dépasse la limite de 256 Mio ; déplacez-le, ou prenez un fichier plus petit
new-renamed = { $own } et { $theirs } sont un même fichier, qui s'appelle { $common }
new-withheld = les étudiants reçoivent { $name } vide, car il contient des kernels et n'existe que dans le programme corrigé
new-no-difference = le code corrigé et le code bogué sont identiques ; mettez un bogue dans le second
new-no-main = les arguments, --stdin et --flag sont destinés à un programme, et le code corrigé n'a pas de `main` ; indiquez le programme entier, ou retirez-les

## Stages

new-broken-passes = le code bogué réussit lui aussi ; choisissez des arguments ou un bogue qui le font échouer
new-is-skeleton = le code bogué est un squelette à compléter ; il forme donc une seule étape, dont les pistes ne dévoilent rien
new-harmless = la différence à la ligne { PLAIN($line) } du fichier { $file } ne fait échouer aucun cas ; elle est donc rattachée à l'étape la plus proche
new-joined = les différences situées à { $one } et à { $other } ne se distinguent pas par leurs symptômes ; elles forment donc une seule étape
new-hint-general = Lisez le rapport, et suivez un thread d'un bout à l'autre du kernel.
new-hint-build = Rien n'a encore été exécuté. Lisez la première erreur de compilation, mot à mot.
new-hint-run = Regardez où l'exécution s'arrête, et d'où viennent les valeurs de cette ligne.
new-hint-place = la ligne { PLAIN($line) } du fichier { $file }
new-hint-line = Examinez de près { $places }, ainsi que le code voisin.
new-hint-fix = À la place de `{ $wrong }`, il faut `{ $right }`.
new-hint-add-after = Il manque `{ $right }` après `{ $before }`.
new-hint-add-before = Il manque `{ $right }` avant `{ $next }`.
new-hint-remove = Il faut supprimer `{ $wrong }`.
new-hint-skeleton = Lisez le README, et complétez ce qui manque dans { $files }.
new-hint-small-steps = Avancez pas à pas, et vérifiez après chaque pas : le rapport dit ce qu'il voit ensuite.

## Programs

new-built-by-make = son Makefile le compile depuis { $files }
new-built-from = il est compilé depuis { $words }{ $objection ->
    [none] {""}
   *[other] , et non par son Makefile ({ $objection })
}
new-several-mains = { $files } ont chacun un `main` ; n'en laissez qu'un dans le dossier, ou ajoutez un Makefile
new-inputs-clash = l'entrée { $path } porte le nom d'un autre fichier de l'exercice ; renommez-la
new-case = son premier cas { $arguments ->
    [none] n'a pas d'arguments
   *[other] a pour arguments `{ $arguments }`
}{ $stdin ->
    [none] {""}
   *[other] , lit { $stdin } sur son entrée standard
} et { $count ->
    [0] ne trouve aucun fichier
   *[other] trouve { $inputs }
}{ $more ->
    [0] {""}
    [1] , plus un autre,
   *[other] , plus { $more } autres,
} dans son dossier
new-text = un texte de { COUNT($lines, "line") }{ $any_order ->
    [true] {" "}dans un ordre quelconque
   *[false] {""}
}{ $extra_lines ->
    [true] , auquel les étudiants peuvent ajouter des lignes
   *[false] {""}
}{ $masked ->
    [0] {""}
   *[other] , masqué par { $masks }
}
new-output = la sortie `{ $name }` contient { $what }, { $is_exact ->
    [true] et doit être exacte
   *[false] avec une tolérance de { $absolute }{ $is_relative ->
        [true] {" "}plus { $relative } fois chaque valeur
       *[false] {""}
    }
}
new-ignored = la sortie `{ $name }` n'est pas comparée, car elle ressemble à une image de l'erreur commise par le programme lui-même
new-no-generator = son unique cas a des entrées fixes, donc un travail qui stocke les réponses réussirait ; avant de noter cet exercice, donnez un `generator` à un cas
new-no-output = le programme corrigé n'a produit aucune sortie ; regardez ce qu'en dit `grader exec`
new-program-fails = le programme corrigé échoue : { $finding }{ $printed ->
    [none] {""}
   *[other] {" "}(il a affiché : { $printed })
} ; { $remedy ->
    [build] corrigez-le, ou donnez ce qui manque à sa compilation, par exemple --flag=-lpng ou --flag=-DN=64
    [stdin] il lit l'entrée standard ; fournissez-la donc avec --stdin FILE
    [time] donnez-lui un cas plus petit après `--`, ou augmentez --time-limit
    [arguments] donnez-lui après `--` les arguments dont il a besoin
   *[mend] corrigez d'abord cela, sans quoi aucun étudiant ne pourrait réussir
}
new-unsteady = la sortie du programme corrigé varie d'une exécution à l'autre, et pas seulement par des durées que l'on peut masquer ; donnez une graine fixe à ses nombres aléatoires, et n'affichez rien d'autre qui varie. À la deuxième exécution, { $finding }{ $diff }
new-outputs-ignore-kernels = les sorties sont les mêmes quand les kernels ne font rien, donc seuls les vérificateurs peuvent distinguer les kernels justes des faux ; faites afficher ou écrire par le programme ce que calculent les kernels
new-readme-of-program =
    # { $name }

    Ce programme est bogué ou inachevé. Corrigez { $files }, pas à pas, en gardant la forme prévue pour ce qu'il affiche et ce qu'il écrit.
    `exercise.toml` énumère les cas sur lesquels il est exécuté, et `output_examples/{ $name }/` contient ce que chacun doit donner.

    ```sh
    grader check { $name }
    ```

    Pour réussir, il faut des sorties justes sur tous les cas, sans accès hors limites, ni accès concurrent, ni lecture de mémoire non initialisée.

## Kernels

new-no-kernel = le code corrigé n'a ni fonction `__global__` ni `main` ; indiquez le fichier du kernel
new-bad-parameter = aucun hôte ne peut être généré pour le paramètre `{ $parameter }` ; utilisez des nombres, des structures de nombres sans tableaux, et des pointeurs vers les uns ou les autres, ou donnez un `main` au code, ce qui en fait un exercice de type programme
new-writes-nothing = `{ $kernel }` n'a aucun pointeur par lequel écrire ; donnez-lui une sortie
new-several-launchers = { $names } lancent chacune un kernel, et une seule de ces fonctions serait exécutée ; appelez-les depuis une même fonction, ou donnez un `main` au code
new-needs-cpp = un hôte en Rust ne peut pas exécuter ce code, car { $reason } ; retirez --host, et il recevra un hôte en C++
new-host-in-cpp = l'hôte est en C++, car { $reason }
new-reason-launch = le code contient son propre lancement
new-reason-template = le kernel est un template
new-reason-types = le kernel prend des types que seul le C++ connaît
new-does-not-build = le code corrigé ne compile pas : { $finding } ; corrigez d'abord cela
new-calls = l'hôte appelle `{ $name }`, qui lance les kernels
new-template = le kernel est exécuté sous la forme `{ $name }`, qui figure dans host.cu
new-other-kernels = seul `{ $name }` est exécuté ; pour exécuter aussi { $others }, ajoutez une fonction qui les lance tous
new-input = `{ $name }` est une entrée ({ $shape })
new-role = `{ $name }` est une sortie ({ $shape }){ $role ->
    [zeros] , remplie de zéros au départ
    [input] , et aussi une entrée
   *[unset] {""}
}
new-shape = { $size } { $channels ->
    [3] pixels RVB
    [4] pixels RVBA
   *[1] valeurs de type { $element }
}
new-launch = la grille est de taille { $grid }, en blocs de taille { $block }
new-same-size = `{ $name }` a la même valeur que `{ $other }`
new-bins = `{ $name }` vaut { $count }, soit un par valeur que prend une entrée générée
new-setting = `{ $name }` est un paramètre, qui vaut { $value } dans tous les cas
new-whole-blocks = le kernel ne fonctionne que sur des blocs entiers ; tous les cas ont donc une telle taille
new-case-left-out = le cas { $case } a été écarté, car la solution n'est pas faite pour sa taille ({ $finding })
new-cannot-tell = le grader n'a pas pu déterminer { $what ->
    [launch] comment le kernel est lancé
   *[size] la taille des tampons du kernel
}, et ce qu'il a supposé ne fonctionne pas ({ $finding }). { $has_keys ->
    [true] Complétez { $keys } sous [sizes] dans { $path }, vérifiez-y les `inputs` des cas
   *[false] Complétez les `inputs` des cas dans { $path }
}, puis lancez : grader verify { $name } --write
new-unsure = le grader n'est pas sûr de { $keys } sous [sizes] dans exercise.toml ; vérifiez ce point, et lancez `grader bless { $name }` après toute modification
new-readme =
    # { $name }

    `{ $kernel }`, dans `kernel.cu`, est bogué ou inachevé. Corrigez-le pas à pas, en gardant son nom et ses paramètres.
    `{ $host }` l'exécute avec les `[sizes]` de `exercise.toml`, et `output_examples/{ $name }/` contient ce qu'il doit calculer.

    ```sh
    grader check { $name }
    ```

    Pour réussir, il faut une sortie juste sur tous les cas, sans accès hors limites, ni accès concurrent, ni lecture de mémoire non initialisée.
