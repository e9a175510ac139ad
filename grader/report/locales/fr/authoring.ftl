### An instructor's commands: seed, bless, verify and handout.

## seed

seed-unknown-stage = { $exercise } n'a pas d'étape `{ $id }` ; { $suggestion }
seed-no-stages = { $exercise } n'a pas d'étapes, il n'y a donc aucun bogue à introduire ; modifiez son code de départ à la main
seed-done = { $count ->
    [0] { $path } ne contient plus aucun bogue.
   *[other] { $path } contient maintenant les bogues prévus pour { $stages }.
}
seed-backup = Les fichiers remplacés sont dans { $path }.

## bless

bless-changes = { $changes ->
    [0] { $exercise } : les références sont à jour
   *[other] { $exercise } : { COUNT($changes, "change") }
}
bless-backup = Les anciennes sont dans { $path }.
bless-question = Les remplacer ? [o/N]
bless-yes = o
bless-source-fails = { $file ->
    [none] la solution
   *[other] { $file }
} échoue sur le cas { $case } ({ $finding }) ; corrigez d'abord cela
bless-unsteady = la sortie de la solution diffère entre deux exécutions du cas { $case } : { $finding }{ $diff }
    Faites en sorte que la solution donne toujours la même sortie, ou donnez à la sortie une clé `mask`, `any_order` ou `ignore` dans une table [[output]]
bless-bad-output-name = `{ $name }` ne peut pas servir de nom à une sortie ; utilisez des lettres, des chiffres, _, - et .
generator-fails = le générateur du cas { $case } échoue ({ $message }) ; il s'exécute dans un dossier qui contient les fichiers du cas et ceux de ses propres fichiers qu'il nomme
generator-changes-nothing = le générateur du cas { $case } ne modifie aucun de ses fichiers ; faites-lui écraser les fichiers d'entrée du cas, ou écrire de nouveaux arguments dans le fichier `arguments`, un par ligne
bless-values-change = change pour { $share } de ses valeurs
bless-shape-changes = passe à { $shape }
bless-unused = n'appartient à aucun cas
bless-damaged = est endommagé
bless-new = est nouveau

## verify

verify-progress = { $done } sur { $of }
verify-claim = { $holds ->
    [true] ✓ { $claim }
   *[false] ✗ c'est faux : { $claim }
}
verify-observed = Observé : { $finding }
verify-finding = { $case ->
    [none] { $kind } : { $summary }
   *[other] { $kind } sur le cas { $case } : { $summary }
}
verify-stale-reference = { $path } { $change } ; lancez `grader bless { $exercise }`
verify-references = les références sont à jour
verify-solution-fails = elle échoue ; voir `grader check { $exercise } --solution`
verify-solution = la solution réussit
verify-stale-starter = { $name } n'est pas la solution avec le premier bogue de chaque étape ; lancez `grader seed { $exercise }`
verify-idle-launch = dans l'exercice { $exercise }, le lancement de la ligne { PLAIN($line) } du fichier { $file } n'est jamais exécuté, car host.rs lance lui-même le kernel ; retirez-le, ou recréez l'exercice avec `grader new`, qui lui donne un host.cu qui l'appelle
verify-starter-passes = il réussit tel quel, ce qui ne laisse rien à faire à l'étudiant
verify-starter = le code de départ est la solution avec les bogues introduits exprès, et il échoue
verify-bug = le bogue situé à { $place } (étape `{ $stage }`)
verify-bug-passes = { $subject } n'empêche pas de réussir ; ajoutez un cas qui le révèle, ou choisissez un autre bogue
verify-generated-case = { $case }, tel que son générateur le produit
verify-offer-write = Pour enregistrer les règles : grader verify { $exercise } --write
verify-wrote = Les règles de { $stages } ont été écrites. L'ancien manifeste est { $path }.
verify-twins = rien ne distingue `{ $id }` de `{ $twin }` ; faites-en donc une seule étape, ou ajoutez un cas sur lequel une seule des deux échoue
verify-bugs-alone = chaque bogue, pris seul, donne sa propre étape ({ COUNT($bugs, "bug") })
verify-gives-stage = donne l'étape `{ $stage }`
verify-gives-pass = donne une réussite
verify-gives-no-stage = ne correspond à aucune règle
verify-more = il en va de même pour { $more ->
    [one] { $more } autre
   *[other] { $more } autres
}
verify-narrow = restreignez la règle de `{ $stage }`
verify-hidden = `{ $stage }` masque `{ $id }` ; placez donc l'étape `{ $stage }` en premier
verify-new-symptom = ensemble, ces bogues produisent un nouveau symptôme ; choisissez donc un bogue qui ne perturbe pas l'autre
verify-rule-fits = cette règle conviendrait à l'étape `{ $id }`
verify-bug-misleads = { $subject } { $gives } ; { $remedy }
verify-mix-misleads = la combinaison qui réunit { $bugs } { $gives }, alors qu'elle devrait donner `{ $id }` ; { $remedy }
verify-mixes = chaque combinaison donne la première étape non corrigée (combinaisons des bogues du code de départ : { $is_all ->
    [true] toutes, soit
   *[false] un échantillon de
} { $plain }{ $varied ->
    [0] )
   *[other] {" "}; avec les autres bogues : un échantillon de { $varied })
}

## handout

handout-not-empty = { $path } n'est pas vide ; indiquez un nouveau dossier, pour que rien d'ancien ne soit distribué avec le sujet
handout-left-out = Laissé de côté : { $reason }.
handout-wrote = Le grader a écrit un TP de { COUNT($exercises, "exercise") } dans { $path }.
handout-wrote-each = Le grader a écrit { COUNT($labs, "lab") } de { COUNT($exercises, "exercise") } dans { $path }, un par { $column ->
    [none] ligne
   *[other] identifiant de la colonne `{ $column }`
}.
handout-no-rule = l'étape `{ $stage }` n'a pas de règle `when`, ses pistes ne s'afficheraient donc jamais ; `grader verify { $exercise } --write` en ajoute une
handout-quotes-hint = { $path } cite une piste qui est au-delà de la limite du cours (« { $hint } ») ; retirez-la, ou augmentez hint_limit
handout-host-not-built = l'hôte de l'exercice { $exercise } n'a pas pu être compilé ici ({ $cause }), les étudiants auront donc besoin de cargo
handout-readme =
    # Votre TP CUDA

    Chaque dossier de `exercises/` contient un programme bogué ou inachevé, et un README qui dit ce qu'il doit faire.
    Il vous faut `grader`, g++ et make{ $needs_cargo ->
        [true] , ainsi que cargo, l'outil de Rust
       *[false] {""}
    }. Vous n'avez pas besoin de GPU. `grader doctor` dit ce qui manque à votre machine.

    ```sh
    grader list             # les exercices, et où vous en êtes
    grader check { $first }
    grader hint             # une piste de plus
    grader debug            # s'arrêter dans le thread fautif
    grader watch            # revérifier à chaque enregistrement
    grader pack             # écrire submission.zip, à rendre
    ```

    Seuls les fichiers de ce tableau sont rendus. `grader reset` vous redonne leur version d'origine.

    | Exercice | Thème | À modifier |
    |---|---|---|
    { $rows }
handout-link = { $folder }/{ $name } est un lien vers le contenu de solutions/
handout-named-as-solution = { $folder }/{ $name } porte un nom de solution
handout-starter-is-solved = le code de départ de l'exercice { $exercise } est sa solution ; donnez-lui une étape et un bogue, et lancez `grader verify { $exercise }`
handout-holds-solution = { $path } contient un fichier corrigé
roster-no-column = { $name } n'a { $column ->
    [none] pas de colonne d'identifiants
   *[other] pas de colonne `{ $column }`
} ; indiquez-en une avec --column : { $suggestion }
roster-no-id = { $name }:{ PLAIN($line) } : cette ligne n'a pas d'identifiant ; complétez-la, supprimez-la, ou choisissez une autre colonne avec --column
roster-shared-folder = { $name }:{ PLAIN($line) } : `{ $id }` aurait le même dossier que l'identifiant de la ligne { PLAIN($earlier) } ; modifiez l'un des deux, ou choisissez une autre colonne avec --column
roster-empty = { $name } ne contient aucun étudiant ; donnez un identifiant par ligne
sheet-too-large = { $name } dépasse la limite de 4 Mio ; ne gardez que les lignes des étudiants
sheet-not-text = { $name } n'est pas du texte ; enregistrez la feuille en CSV ou en .xlsx
sheet-not-a-workbook = { $name } n'est ni du texte, ni un fichier .xlsx complet contenant des cellules ; enregistrez la feuille en CSV
sheet-large-workbook = { $name } dépasse la limite de 64 Mio après décompression, ou celle de 2 000 000 de cellules ; ne gardez que les lignes des étudiants
sheet-total = { $name }:{ PLAIN($line) } : cette ligne ressemble à un total, et a été ignorée
sheet-rounded = { $name }:{ PLAIN($line) } : un tableur a arrondi l'identifiant `{ $id }`{ $count ->
    [one] { "" }
   *[other] {" "}({ $count } sont dans ce cas)
} ; prenez le fichier tel qu'il a été téléchargé, ou déclarez cette colonne comme du texte avant de l'ouvrir
course-bad-percent = chaque pourcentage sous [late] doit être compris entre 0 et 100
bless-dependencies = Le grader a tracé ce dont dépendent les valeurs de { COUNT($cases, "case") }, pour `grader explain`.
