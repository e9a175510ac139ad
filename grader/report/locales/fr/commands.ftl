### What the commands print, apart from reports and from those that have a catalogue of their own.

## Any command

cli-long-build = Compilation de cudarc pour les hôtes. Elle n'a lieu qu'une fois.
cli-slurm-options-alone = des options pour Slurm ont été données sans --slurm ; ajoutez cette option
cli-to-begin = Pour commencer : grader init lab
cli-note = À noter : { $note }.
cannot-make = impossible de créer { $path }
cannot-write-in = impossible d'écrire dans { $path }
cli-slurm-not-needed = cette commande n'a pas besoin de GPU ; retirez --slurm

## init, check, hint, watch, list, diff, reset, update and pack

init-not-a-folder = { $path } est un fichier ; indiquez un dossier
init-wrote = { $kept ->
    [0] Le grader a écrit { COUNT($new, "file") } dans { $path }.
   *[other] Le grader a écrit { COUNT($new, "file") } dans { $path }, sans toucher à ce qui s'y trouvait déjà ({ COUNT($kept, "file") }).
}
init-next-for-instructor = Placez-vous dans ce dossier, et créez votre propre exercice avec : grader new NAME
init-next = Placez-vous dans ce dossier, lisez exercises/{ $first }/{ $readme }, et lancez : grader check { $first }
check-would-replace = --{ $flag } remplacerait { $path } ; indiquez un fichier comme { $example }
check-repeated = Rien n'a changé depuis cette exécution. `--again` la relance.
check-page = La page : { $path }
hint-heading = { $exercise } · { $stage } : étape { $number } sur { $of }
hint-no-more = Il n'y a plus de piste pour cette étape.
watch-checking = Vérification de l'exercice { $exercise }…
watch-prompt = Suivi : exercises/{ $exercise }.  h piste  d déboguer  l liste  n suivant  r relancer  q quitter
watch-last = C'est le dernier exercice ; `l` montre où vous en êtes dans chacun.
list-unchecked = pas encore vérifié
list-edited = { $standing } (modifié depuis)
unreadable = ne peut pas être lu : { $cause }
diff-none = { $solution ->
    [true] Vos fichiers sont identiques à la solution.
   *[false] Vos fichiers sont identiques au code de départ.
}
reset-done = { $path } est tel que vous l'avez reçu.
reset-backup = Vos fichiers sont conservés dans { $path } ; recopiez-les à leur place pour annuler.
update-not-a-handout = { $path } n'a pas de dossier exercises/ ; décompressez le nouveau sujet, et indiquez le dossier qui en a un
update-taken = Le grader a intégré { COUNT($files, "new-or-changed-file") } du cours.
update-merged = { $path } contient le correctif, ainsi que vos éventuelles modifications.
update-clash = { $path } est tel que vous l'avez laissé, car le correctif touche des lignes que vous avez modifiées. Le code de départ rectifié est { $corrected } : prenez-y ce dont vous avez besoin, puis supprimez-le.
update-backup = Les fichiers remplacés sont dans { $path }.
pack-not-a-zip = { $path } n'est pas un nom de fichier zip ; terminez-le par .zip
pack-warning = Attention : dans { $exercise }, { $note }.
pack-not-started = pas commencé
pack-not-checked = non vérifié : { $cause }
pack-backup = L'archive précédente est conservée sous le nom { $path }.
pack-done = Rendez { $path }.
pack-incomplete = { $path } a été écrit, mais risque de ne pas compiler sans cela. Corrigez le problème, et refaites l'archive.

## run, exec, compare, build and nvcc

run-bad-value = { $name } doit être { $accepted }, et non `{ $text }`
run-unknown-option = il n'y a pas d'option --{ $name }
run-no-value = --{ $name } demande une valeur
run-argument-count = il faut { $wanted } arguments après `--`, et non { $given }
run-bad-target = le dernier argument doit être `cpu` ou `gpu`, et non `{ $other }`
run-usage = { $cause } ; usage : { $usage }
run-would-replace = { $path } est une entrée, qui serait perdue ; donnez un autre nom à la sortie
run-no-reference = { $exercise } n'a pas de référence qui s'exécute sur le CPU ; lancez-le avec `gpu`
run-wrote-file = Le programme a écrit { $name }, qui est conservé sous le nom { $path }
on-cores = { $what } sur { COUNT($cores, "core") }
run-wrote = { $path } a été écrit : { $shape }
run-time = Temps : { $ms } ms
run-time-emulated = Temps : { $ms } ms (émulé sur le CPU, donc inutilisable pour calculer une accélération)
run-time-debug = Temps : { $ms } ms (compilé avec -G, donc inutilisable pour calculer une accélération)
run-time-whole = Temps : { $ms } ms (allocations et copies comprises)
progress-launch = Vérification du lancement { $launch } : { PERCENT($share) } de ses threads ont terminé, et il reste environ { VALUE($seconds) } s.
progress-launches = Vérification du lancement { $launch }, après { VALUE($seconds) } s.
exec-no-file = il n'y a pas de fichier { $input } ; vérifiez le chemin
exec-bad-options = { $message } ; voir `grader exec --help`
exec-unknown-option = nvcc n'a pas d'option { $options } ; passez celles du compilateur hôte avec -Xcompiler
exec-not-a-source = { $file } n'est pas un fichier .cu, .cpp ou .c ; n'indiquez pas les en-têtes, et mettez les arguments du programme après `--`
exec-given-up = la vérification n'est pas terminée ; corrigez ce qu'elle a déjà trouvé, et relancez-la avec une entrée plus petite ou un --time-limit plus long
compare-would-replace = --diff remplacerait l'une des deux images ; donnez-lui un autre nom
compare-sizes = Les tailles diffèrent : { $a } fait { $first }, et { $b } fait { $second }.
compare-identical = Images identiques : aucune différence sur { COUNT($pixels, "pixel") }, en RVB 8 bits.
compare-differing = Sur { COUNT($pixels, "pixel") }, { $differing ->
    [one] { $differing } diffère
   *[other] { $differing } diffèrent
} ({ PERCENT($share) }).
compare-first = Le premier est { $point } : { $in_a } contre { $in_b }.
compare-largest = Le plus grand écart est de { $error }, en { $point }.
compare-picture = La différence : { $path }
build-host = { $is_built ->
    [true] { $name } : l'hôte est compilé
   *[false] { $name } : l'hôte ne compile pas
}
build-kernel = { $name } : le kernel est compilé avec { $compilers }
nvcc-help = grader tient lieu de nvcc 13.0. Ses options, longues et courtes, avec ce qui suit chacune (* une valeur quelconque, # un nombre) :
nvcc-only-the-kernel = sans toolkit CUDA, make peut seulement compiler { $kernel } ; utilisez `grader exec` pour les autres fichiers
nvcc-unsupported = le device CPU ne prend pas en charge { $feature } ; compilez ce code avec un toolkit CUDA
init-other-language = les exercices du dossier { $path } ont un { $other_host } ; indiquez un nouveau dossier pour un cours dans l'autre langage
