### What `grade` and `export` tell an instructor.

## The run

grade-building = Compilation des hôtes
grade-grading = Évaluation
grade-scoring = Calcul des notes
grade-cannot-confine = le code des étudiants ne peut pas être confiné ici, car { $objection } ; notez sur une autre machine, ou ajoutez --unconfined pour l'exécuter avec tous vos droits
grade-no-submissions = impossible de lire { $name } ; indiquez le dossier ou l'archive des rendus
grade-inside-out = les rendus sont dans le dossier donné à --out ; indiquez un autre dossier pour les notes
grade-summary = { $exercise } : { COUNT($submissions, "submission") }, avec une moyenne de { $mean }
grade-to-review = { $count } à examiner ; donnez vos propres notes dans { $path } :
grade-hosts-built = Les hôtes sont compilés. Lancez la même commande sans --build-only, sur n'importe quelle machine qui a ce TP et ce dossier.
grade-unjudged = impossible de juger, et donc de noter, { COUNT($submissions, "submission") } ; corrigez la cause, et relancez la même commande
grade-more-to-review = La page donne la suite.
grade-wrote = Le grader a écrit { $files } dans { $path }.
grade-progress = { $done } sur { $all }, encore { $left } environ
grade-out-not-empty = { $name } contient d'autres fichiers ; indiquez un nouveau dossier, ou un dossier créé par `grader grade`
grade-out-in-exercises = { $name } serait distribué avec les exercices ; indiquez un autre dossier
grade-out-locked = un autre `grader grade` écrit dans { $name } ; attendez qu'il termine, ou indiquez un autre dossier
grade-copy-damaged = une copie enregistrée de ce rendu est endommagée ; relancez la même commande
grade-no-randomness = il n'y a pas de source de nombres aléatoires ({ $error }) ; donnez --seed
grade-no-plan = le plan de cette exécution a disparu ; relancez `grader grade`
grade-makefile-fails = le Makefile de la solution échoue ({ $refusal }) ; lancez `grader verify { $exercise }`
grade-process-failed = le processus du grader chargé de ce travail a échoué ({ $end }) ; relancez la même commande
grade-solution-unjudged = la solution de l'exercice { $name } ne peut pas être jugée ici : { $cause }
grade-solution-fails = la solution de l'exercice { $name } échoue ici ({ $why }), donc personne n'a été noté ; lancez `grader verify { $name }`{ $confined ->
    [true] {" "}; si cela réussit, c'est qu'un outil a besoin d'un fichier que le confinement masque
   *[false] { "" }
}
grade-disk-full = le disque des fichiers temporaires est plein ; libérez de l'espace, ou faites pointer TMPDIR ailleurs
grade-with-working-makefile = avec un Makefile qui fonctionne, résultat pour le reste : { $standing }
grade-no-stage = ce rendu ne correspond à aucune étape : { $finding }
grade-unshown = { $count ->
    [one] il n'a pas été possible de montrer que le bogue de l'étape { $stages } a disparu
   *[other] il n'a pas été possible de montrer que les bogues des étapes { $stages } ont disparu
}
grade-own-mistake = { $is_hidden ->
    [true] même sans les bogues restants, ce rendu échoue encore, et tel qu'il a été remis, il montre ceci : { $finding }
   *[false] ce rendu échoue à cause d'une erreur qui lui est propre : { $finding }
}
grade-evasion = les vérificateurs ne peuvent rien garantir pour { $unsupported } ; lisez le code, et notez-le à la main
grade-unvouched = sa sortie est juste, mais les vérificateurs n'ont pas vu toute son exécution ({ $notes }) ; lisez le code, et notez-le à la main
grade-conditional = { $place } compile un code différent selon `{ $name }`, et une seule branche a été vérifiée
grade-copy = { $is_identical ->
    [true] ce travail est identique à celui rendu par { $other }
   *[false] son code personnel ressemble pour { $share } à celui rendu par { $other }, noms mis à part
}
grade-not-in-sheet = sa note n'est pas dans la feuille, car { $why }
grade-lateness-unknown = la plateforme n'indique pas la durée du retard ; un jour a donc été compté
grade-kept-marks = { $count ->
    [one] { $count } note est reprise
   *[other] { $count } notes sont reprises
} d'une autre version du grader ; --regrade note de nouveau tout le monde, selon les règles actuelles
grade-unchecked = sa sortie est juste, mais aucun vérificateur n'a pu être exécuté sur ce rendu
grade-unmeasured = sa sortie est juste, mais le device CPU n'a pas pu vérifier le respect de son budget ou de ses règles
grade-scoring-needs-cargo = le calcul de sa note demande d'autres compilations de son hôte, et donc cargo ; lancez la même commande sur une machine qui l'a
grade-report-damaged = un rapport enregistré est endommagé ; ajoutez --regrade
grade-not-finished = indiquez un dossier que `grader grade` a fini d'écrire
grade-file-damaged = { $name } est endommagé ; relancez `grader grade`

## Slurm

slurm-refused = sbatch refuse le job ({ $refusal }) ; { slurm-remedy }
slurm-remedy = comparez la table [slurm] du fichier exercises/course.toml et les options à ce qu'affiche `sinfo`
slurm-no-answer = Slurm ne répond pas ({ $refusal }) ; relancez la même commande quand il répondra
slurm-waiting = (en attente : { $reason })
slurm-silent = elles n'ont rien affiché ; les nœuds voient-ils le grader et ce dossier aux mêmes chemins ?
slurm-fruitless = ses tâches Slurm se sont terminées { $fruitless } fois sans résultat ({ $printed })
slurm-again = Le job { $id } a laissé { COUNT($submissions, "submission") } à traiter ; il est soumis de nouveau.

## Submissions

intake-no-students = { $name } ne contient pas un dossier ou une archive par étudiant ; si c'est le travail d'un seul étudiant, ajoutez --single NAME
intake-strays = le grader a ignoré { COUNT($files, "file") } hors de tout dossier d'étudiant : { $names }
intake-loose-files = des fichiers ne sont dans le dossier d'aucun exercice, et rien n'indique auquel ils sont destinés ; indiquez un exercice avec --exercise, et notez chacun séparément
intake-no-generator = { $exercise } n'a pas de cas cachés, donc un travail qui stocke les réponses réussit ; pour en avoir, donnez un `generator` à un cas
intake-loose-files-taken = des fichiers hors de tout dossier d'exercice ont été attribués à { $exercise } ; --exercise permet d'en décider autrement
intake-nothing = dans { $name }, personne n'a rendu les fichiers d'un exercice ; vérifiez le chemin, ou indiquez un exercice avec --exercise
intake-not-an-archive = { $name } n'est ni un dossier, ni un fichier zip ou tar.gz complet ; téléchargez-le de nouveau
intake-past-limit = son contenu dépasse la limite de { $limit }
intake-limit-unpacked = { $size } après décompression
intake-limit-sources = { $size } de sources
intake-limit-entries = { $entries } entrées
intake-link = est un lien ou un fichier spécial, et n'est pas suivi
intake-too-deep = dépasse la limite de { $deepest } niveaux de dossiers
intake-too-large = dépasse la limite de 4 Mio pour un fichier source
intake-too-nested = son contenu dépasse la limite de { $most_nested } archives imbriquées
intake-no-room = impossible d'écrire un fichier temporaire ; libérez de l'espace
intake-unknown-archive = seules les archives zip, tar et tar.gz sont ouvertes
intake-copies-differ = { $paths } diffèrent, et chacun pourrait être son { $name }
intake-passed-over = { $graded } a été noté, et non { $other }, qui en diffère
intake-other-name = { $path } a été pris à la place du fichier { $name }, qui n'a pas été rendu
intake-empty = { $path } est vide{ $stands_in ->
    [true] , celui du code de départ l'a donc remplacé
   *[false] { "" }
}
intake-choose = { $copies } ; indiquez celui à noter sous `use` dans { $file }
intake-troubles = { $troubles } ; procurez-vous les fichiers eux-mêmes, et relancez la notation
intake-chosen-missing = `use` désigne { $path }, qui n'a pas été rendu
intake-instead = (le rendu contient { $others })
intake-exercise-missing = rien n'a été rendu pour cet exercice{ $instead }
intake-files-missing = { $missing } { $count ->
    [one] n'a pas été rendu
   *[other] n'ont pas été rendus
}{ $instead } ; la version du code de départ a donc été utilisée

## overrides.csv

override-no-header = { $path } n'a pas d'en-tête avec student, exercise et score ; remettez cette ligne, ou déplacez le fichier
override-new-row = { $path }:{ PLAIN($line) } : cette ligne n'existait pas ; mettez vos modifications dans { $file }, et supprimez ce fichier-ci
override-adopted = Les notes que vous avez modifiées dans { $sheet } sont maintenant dans { $name }.
override-at-odds = vous avez donné à { $student } une note dans grades.csv et une autre dans worksheet.csv ; retirez l'une des deux
override-bad-score = la note `{ $score }` doit être un nombre de 0 à { PLAIN($most) } ; corrigez-la
override-two-rows = { $place } : { $student } a deux lignes pour { $exercise } ; n'en gardez qu'une
override-ambiguous = { $place } : `{ $student }` pourrait être { $first } ou { $second } ; renommez l'un de leurs dossiers
override-unknown-student = { $place } : `{ $student }` ne figure pas parmi les rendus ; { $is_near ->
    [true] vouliez-vous dire `{ $nearest }` ?
   *[false] le nom le plus proche est { $nearest }
}

## Moodle's worksheet and Canvas's gradebook

worksheet-no-assignment = la feuille n'a aucune colonne de devoir ; exportez le carnet de notes une fois le devoir publié
worksheet-unclear-column = la colonne à remplir n'est pas évidente ; indiquez-en une avec --column : { $columns }
worksheet-no-header = { $name } n'a pas d'en-tête avec `Identifier` (Moodle), ni avec `Student` et `ID` (Canvas) ; donnez la feuille telle qu'elle a été téléchargée, en anglais, en français, en allemand ou en espagnol
worksheet-bad-maximum = { $name }:{ PLAIN($line) } : le maximum `{ $maximum }` n'est pas clairement un nombre strictement positif ; écrivez-le sous la forme 100 ou 12.5
worksheet-no-column = { $name } n'a pas de colonne `{ $column }` ; indiquez-la avec --column
worksheet-no-maximum = { $name } n'a pas de colonne `Maximum Grade` ; réglez le devoir sur une note en points, et non sur un barème
worksheet-bad-edit = { $name }:{ PLAIN($line) } : la note `{ $score }` doit être comprise entre 0 et { VALUE($most) } ; corrigez-la
worksheet-no-row-fits = aucune ligne du fichier { $name } ne correspond à un rendu ; les notes sont écrites, donnez donc la feuille de ce devoir et relancez la commande
worksheet-unplaced = la feuille n'a pas de ligne unique qui corresponde à { $students } ; saisissez ces notes à la main
worksheet-unscaled = la feuille n'a pas de ligne `Points Possible`, ses notes ne sont donc pas mises à l'échelle
worksheet-doubt = la feuille n'a pas de note pour { $students }, car { $why } ; saisissez-la à la main
worksheet-unmarked = il n'y a pas encore de note pour { $students }, la feuille garde donc ce qu'elle contenait
worksheet-excused = la feuille garde `EX` (dispensé) pour { $students }
worksheet-canvas-groups = pour { $students }, le nom n'est pas celui de la ligne, comme dans le cas d'un groupe ; chaque note est dans la ligne de l'utilisateur dont les fichiers portent l'identifiant ; occupez-vous donc des éventuels autres membres
worksheet-pinned = les notes que vous avez saisies dans worksheet.csv pour les identifiants { $ids } y sont conservées, et ne sont dans aucun autre fichier ; videz une cellule pour retrouver la note du grader
worksheet-upload-first = déposez worksheet.csv sur Moodle avant feedback.zip ; dans l'ordre inverse, Moodle ignore les notes, sauf si vous cochez la case qui permet de mettre à jour les enregistrements modifiés plus récemment
worksheet-more = { $count } de plus
worksheet-comment = { $exercise } : { $score }
worksheet-lost-stages = aucun point pour { $stages }
doubt-groups = son dossier pourrait être celui de chacun des groupes { $groups }
doubt-name = son numéro, { $id }, est celui de `{ $name }` à la ligne { $line }, et aucun groupe ne porte son nom
doubt-number = l'identifiant d'utilisateur dans le nom de son fichier pourrait être { $id } ou { $other }
doubt-anonymous = le téléchargement est anonyme, et le carnet de notes n'en contient pas les identifiants
doubt-rows = son rendu correspond à chacune des lignes { $lines }
doubt-rival = { $other } correspond à la même ligne

## export

export-would-replace = --out remplacerait { $path } ; indiquez un fichier .{ $extension }
export-wrote-autograder = { $path } a été écrit. Déposez-le comme autograder d'un devoir noté sur { PLAIN($points) }.
export-unjudged = { $name } n'a pas pu être jugé : { $error }
