### Mistakes in a lab's files, and files that are missing.

## Any file

suggestion-nearest = vouliez-vous dire `{ $nearest }` ?
suggestion-all = choisissez parmi { $choices }
suggestion-none = il n'y a aucun choix possible
toml-too-large = { $name } dépasse la limite de 1 Mio ; raccourcissez-le
toml-newer-format = le format { $format } demande un grader plus récent ; celui-ci lit le format { $known }
toml-no-format = commencez le fichier par la ligne `format = { $format }`
toml-typographic = cette ligne contient un guillemet ou une apostrophe typographique, ou une espace insécable, comme en mettent les traitements de texte ; tapez le caractère simple à la place
toml-at-line = { $file }:{ PLAIN($line) } : { $message }
toml-parser = { $message }
toml-unknown = { $is_key ->
    [true] clé `{ $name }` inconnue ; { $suggestion }
   *[false] valeur `{ $name }` inconnue ; { $suggestion }
}
source-too-large = { $path } dépasse la limite de 4 Mio pour un fichier source ; raccourcissez-le, ou déplacez-le
array-unreadable = { $path } est endommagé ou d'un autre type ; enregistrez-le avec numpy.save sous forme de tableau à une ou deux dimensions, rangé ligne par ligne, de uint8 ou de nombres de 32 ou 64 bits
picture-unreadable = impossible de lire { $name } ({ $cause }) ; vérifiez le chemin
picture-damaged = { $name } n'est pas un PNG ou un JPEG lisible ({ $cause }) ; exportez-le de nouveau dans l'un de ces formats
picture-too-large = { $name } fait { PLAIN($width) }×{ PLAIN($height) }, ce qui dépasse la limite de 67 108 864 pixels ; réduisez cette image
evidence-missing = il n'y a pas de fichier { $shown } ; vérifiez le chemin
evidence-damaged = { $shown } est endommagé, ou ne contient pas d'observations ; enregistrez-le de nouveau avec `grader check --save-evidence`
evidence-newer-format = { $shown } est au format { $format }, qui demande un grader plus récent ; celui-ci lit le format { $known }
evidence-other-cases = { $shown } a été enregistré quand { $exercise } avait d'autres cas ou d'autres références ; refaites la vérification avec --save-evidence
evidence-too-large = { $shown } dépasse la limite de 2 Gio de sorties ; enregistrez-le avec des cas plus petits

## The lab

lab-not-a-lab = { $name } n'a pas de dossier exercises/ ; créez un TP avec `grader init { $name }`
lab-outside = ce dossier n'est dans aucun TP ; créez-en un avec `grader init lab` et placez-vous dedans, ou passez --lab DIR
cannot-read = impossible de lire { $path }
lab-unknown-exercise = il n'y a pas d'exercice `{ $name }` ; { $suggestion }
lab-empty = ce TP n'a aucun exercice ; `grader init DIR` en crée un qui en contient
exercise-missing-file = il manque { $path } ; restaurez-le, ou récupérez le code de départ avec `grader reset`
exercise-no-solution = ce TP n'a pas de solutions/{ $name } ; `grader init DIR --instructor` en crée un qui contient les solutions fournies
exercise-missing-solved-file = il manque { $path } ; mettez à cet endroit la version corrigée de chaque fichier modifiable
exercise-no-starter = il manque { $path }, donc le code de départ est inconnu ; copiez-le depuis le TP que vous avez reçu
input-without-source = une entrée doit avoir soit `file`, soit `generate`
exercise-no-reference = { $folder } n'a pas de référence pour le cas `{ $case }` ; restaurez-la, ou créez-la avec `grader bless { $name }`
update-from-itself = ce dossier est ce TP lui-même ; indiquez le dossier du nouveau sujet
progress-passed = réussi
progress-at-stage = échec à l'étape { $number } sur { $of } ({ $stage })
progress-at-no-stage = échec, qui ne correspond à aucune des étapes
progress-set-aside = Le suivi de votre progression est endommagé ou vient d'un grader plus récent ; il a donc été déplacé vers { $path } et repart de zéro.

## exercise.toml

manifest-accepted-values = { $is_float ->
    [true] un nombre de { $min } à { $max }
   *[false] un entier de { $min } à { $max }
}
manifest-no-case = ajoutez au moins une table [[case]]
manifest-time-limit = `time_limit` doit être compris entre 0.1 et 3600 secondes
manifest-passes = `passes` doit être compris entre 0.001 et 1 000 000
manifest-bad-name = `{ $name }` ne peut pas servir de nom à une table [[{ $table }]] ; utilisez au plus 64 caractères : lettres, chiffres, - et _
manifest-name-taken = il y a déjà une table [[{ $table }]] nommée `{ $name }` ; renommez l'une des deux
manifest-file-outside = `{ $name }` sort du dossier de l'exercice ; indiquez un fichier de ce dossier
manifest-file-missing = il manque `{ $name }` ; restaurez-le ; sinon, { $suggestion }
manifest-not-a-source = `{ $name }` n'est pas un fichier source ; n'indiquez que des fichiers CUDA, C++, Rust ou make
manifest-sectors = `sectors_per_request` doit être compris entre 1 et 32
manifest-negative-budget = un budget doit être positif ou nul
manifest-work-counts = `writers`, `shared_writers` et `blocks` doivent valoir au moins 1
manifest-work-shares = `thread_share`, `block_share` et `shared_memory` doivent être compris entre 0 et 1
manifest-work-unchecked = `work` n'est compté que là où tous les vérificateurs s'exécutent ; mettez-le sur un petit cas, ou ajoutez `checked = true`
manifest-host-rules = `occupancy`, `waves` et `overlap` doivent être compris entre 0 et 1
manifest-unknown-parameter = il n'y a pas de [[parameter]] `{ $name }` ; { $suggestion }
manifest-parameter-out-of-range = `{ $name }` doit être { $accepted }
manifest-parameter-missing = donnez à ce cas une valeur pour `{ $name }`, qui n'en a pas par défaut
manifest-input-outside = `{ $name }` sort du dossier inputs/ ; mettez le fichier dans ce dossier
manifest-input-missing = il manque inputs/{ $name } ; restaurez-le (`grader init` dans un nouveau dossier écrit les entrées fournies) ; sinon, { $suggestion }
manifest-input-size = donnez à `width` une valeur telle que width × height soit compris entre 1 et 67 108 864
manifest-no-hint = donnez au moins une piste à cette étape
manifest-points = `points` doit être compris entre 0 et 1 000 000
unknown-case = il n'y a pas de cas `{ $name }` ; { $suggestion }
manifest-unknown-file = il n'y a pas de fichier `{ $name }` ; { $suggestion }

## bugs.toml

bugs-not-editable = `{ $name }` n'est pas un fichier modifiable ; { $suggestion }
bugs-same = `solved` et `broken` sont identiques ; modifiez `broken`
bugs-no-version = il n'y a pas, à côté de cette liste, de dossier `{ $version }` contenant un fichier modifiable ; mettez-en un
bugs-incomplete = donnez à ce bogue `file`, `solved` et `broken`, ou bien seulement `version`
bugs-unknown-stage = il n'y a pas d'étape `{ $stage }` ; { $suggestion }
bugs-overlap = ce texte chevauche un bogue de l'étape `{ $stage }` ; citez moins de texte, et placez en premier toute étape qui a une `version`
bugs-stage-without-bug = ajoutez une table [[bug]] pour l'étape `{ $stage }`
bugs-empty = `solved` est vide ; pour ajouter du texte, citez dans les deux clés ce qui le précède
bugs-ambiguous = ce texte figure aux lignes { PLAIN($first) } et { PLAIN($second) } du fichier { $name } corrigé ; citez un passage plus long de l'une des deux
bugs-not-found = ce texte ne figure pas dans le fichier { $name } corrigé ; la ligne la plus proche y est `{ $nearest }`

## Programs, named outputs and sizes.

manifest-no-sources = [program] a besoin de `sources`, ou d'un Makefile à côté de ce fichier
manifest-inputs-in-program = un cas de programme n'a pas de clé `inputs` ; indiquez ses fichiers dans `arguments`, `stdin` ou `files`
manifest-key-of-program = seul un cas de programme complet a la clé `{ $key }` ; ajoutez une table [program], ou retirez la clé
program-bad-flags = la clé `flags` sous [program] dans exercise.toml est illisible ({ $message }) ; mettez chaque mot destiné à nvcc entre ses propres guillemets
program-unknown-flags = nvcc n'a pas d'option { $flags } ; corrigez `flags` sous [program] dans exercise.toml, et passez les options du compilateur C++ sous la forme -Xcompiler=OPTION
case-files-too-large = les fichiers du cas { $case } dépassent la limite de 256 Mio ; donnez-lui des fichiers plus petits
output-not-an-array = la référence `{ $name }` n'est pas un tableau complet de son `type` après `skip` octets ; corrigez sa table [[output]] dans exercise.toml
sizes-no-value = complétez `{ $name }` sous [sizes] : « { $formula } » n'a pas de valeur ; utilisez des nombres, + - * /, ceil(), floor(), min(), max(), les paramètres, les autres tailles, et width(N) ou height(N) pour l'entrée N
