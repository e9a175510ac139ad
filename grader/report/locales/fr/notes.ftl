### Notes on the run itself, features that the CPU device lacks, and why there may be no verdict.

note-no-nvcc = nvcc n'a pas été exécuté, car il est introuvable ; il refuse certains codes qui sont acceptés ici
note-nvcc-unusable = nvcc n'a pas été exécuté : { $fault }
note-no-gpu = aucun GPU n'a été utilisé, car { $absence }
note-gpu-without-nvcc = le GPU { $gpu } n'a pas été utilisé, car nvcc est introuvable ; ajoutez le dossier bin du toolkit CUDA au PATH
note-gpu-unusable = le GPU { $gpu } n'a pas été utilisé, car { $fault }

note-checkers-skipped = les vérificateurs du device CPU n'ont pas été exécutés, car il ne prend pas en charge { $unsupported }
note-checkers-limited = { $has_case ->
    [true] sur le cas { $case }, { $gap }
   *[false] { $gap }
}
note-checkers-too-slow = le kernel est trop lent pour le device CPU sur le cas { $case } ; ce device s'est donc arrêté là
note-host-computes-part = l'hôte calcule lui-même une partie de { $is_named ->
    [true] la sortie `{ $output }`
   *[false] la sortie
} : { $count } valeurs sur { $total } sont correctes même quand aucun kernel ne s'exécute
note-checkers-fail-alone = les vérificateurs du device CPU ont été laissés de côté pour les cas qui n'échouent que sur ce device
note-checkers-stopped = les vérificateurs du device CPU n'ont pas vu tout le programme car, sur ce device, { $by }
note-checkers-refuse-alone = les vérificateurs du device CPU ont été laissés de côté, car il refuse un appel que ce GPU accepte
note-partly-covered = le programme ne peut pas se terminer à temps sur le device CPU : il a donc été arrêté après { PERCENT($share) } des threads du lancement { $launch } ; il reste peut-être d'autres erreurs à trouver
note-no-exit-record = le programme s'est terminé sans exécuter ses gestionnaires de fin (atexit) ; les vérificateurs n'ont donc laissé aucun relevé de fin d'exécution
note-endless-kernel-kept-off-gpu = le GPU n'a pas été utilisé, car le kernel ne s'est pas terminé sur le device CPU
note-divergent-kernel-kept-off-gpu = le GPU n'a pas été utilisé, car des threads qui attendent à des barrières différentes peuvent le bloquer
note-false-alarm = { $tool } signale { $place }, où les vérificateurs du device CPU n'ont rien trouvé de dangereux
note-tool-skipped = { $tool } a été laissé de côté : { $skip }
note-unmeasured = le respect du budget et des règles n'a pas été vérifié sur le cas { $case }, car { $obstacle }

note-files-not-handed-in = votre code utilise { $used }, mais rien de ce qui est hors du dossier de l'exercice n'est rendu ni noté ; déplacez dans ce dossier tout ce qui n'était pas fourni avec le TP
note-progress-not-saved = votre progression n'a pas été enregistrée ({ $cause })
note-output-not-saved = votre sortie n'a pas été enregistrée ({ $cause })
note-emulated-figures = ces chiffres sont ceux du device CPU, et ne disent rien d'un GPU
note-benches-left-out = seul un GPU exécute { $names }
note-no-reference-to-time = il n'y a pas de référence à exécuter sur le CPU, et donc pas de facteur d'accélération
note-not-passing-yet = la sortie est correcte, mais `grader check { $exercise }` ne réussit pas encore

gap-buffer-too-large = un tampon était trop grand pour que les accès concurrents y soient recherchés
gap-warp-too-long = un warp s'est exécuté trop longtemps entre deux barrières pour que ses requêtes soient comptées exactement

obstacle-unsupported = le device CPU ne prend pas en charge { $unsupported }
obstacle-fails = sur le device CPU, { $finding }

## Why one of compute-sanitizer's tools proves nothing.

skip-not-installed = compute-sanitizer n'est pas installé
skip-complaint = { $setup ->
    [none] { $text }
   *[known] { $text } ; { $setup }
}
skip-could-not-run = { $fault }
skip-unfinished = le programme ne s'est pas exécuté jusqu'au bout sous cet outil
skip-no-record = il n'a laissé aucun relevé lisible
skip-no-summary = il n'a laissé aucun résumé

## Each of these completes "the CPU device does not support …".

unsupported-at = { $feature } ({ $place })
feature-runtime = { $runtime }
feature-header = l'en-tête <{ $name }>
feature-cub = cette utilisation de `{ $name }`
feature-no-cccl = Thrust ou libcu++ sans les en-têtes de NVIDIA (CCCL)
feature-library = la bibliothèque { $name }
feature-identifier = `{ $name }`
feature-driver-call = l'appel au pilote `{ $name }`
feature-inline-ptx = le PTX inline
feature-graders-name = un code qui utilise `{ $name }`, un nom réservé au grader
feature-broken-seal = un hôte qui modifie les réglages des vérificateurs ou leur fichier d'événements
feature-syntax = ce code, que nvcc accepte mais que l'outil { $tool } refuse : { $message }
feature-workload = une telle quantité de travail en { VALUE($seconds) } s (augmentez --time-limit)
feature-checkers-memory = une exécution qui demande plus de { $gibibytes } Gio, en comptant la mémoire du device et les relevés des vérificateurs
runtime-dynamic-parallelism = ce lancement ou cet appel au runtime dans un kernel
runtime-device-allocation = `malloc` ou `new` dans une fonction de bibliothèque appelée par un kernel
runtime-untraceable = une trace qui passe par une barrière sur toute la grille, par un lancement dans un kernel ou par un `malloc` dans un kernel
runtime-large-tile = une tuile de plus de 32 threads
runtime-grid-barrier = une barrière sur toute la grille
runtime-unseen-write = un lancement qui écrit en mémoire à l'insu des vérificateurs, comme le fait une fonction de bibliothèque ou du code assembleur
runtime-untyped-launch = le lancement, via un `void*`, d'un kernel d'un autre fichier
runtime-captured-library = un appel à cuBLAS, à cuFFT, à cuRAND ou à un tri dans un stream en cours de capture
runtime-wait-for-later-block = un bloc qui attend un bloc ultérieur
runtime-large-memory = plus de 4 Gio de mémoire

## Why there is no verdict.

unjudged-unsupported = le device CPU ne prend pas en charge { $unsupported } ; ce n'est pas une erreur de votre part : exécutez ce code sur un GPU, ou passez-vous de cette fonctionnalité
unjudged-evasion = les vérificateurs ne peuvent rien garantir pour { $unsupported } ; un code exécuté sans vérification ne peut pas réussir, retirez donc cette partie
unjudged-long-kernel = le kernel travaillait encore après { VALUE($seconds) } s{ $place ->
    [none] {""}
   *[known] , à la ligne { $place }
}, car le device CPU est bien plus lent qu'un GPU ; augmentez --time-limit ou exécutez ce code sur un GPU et, s'il est censé être rapide, vérifiez que ses boucles se terminent
unjudged-long-launch = le programme ne peut pas se terminer en { VALUE($seconds) } s sur le device CPU, où le lancement { $launch } demande à lui seul environ { VALUE($needed) } s ; il a été arrêté après { PERCENT($share) } des threads de ce lancement, sans que rien n'ait été trouvé jusque-là ; utilisez une entrée plus petite, augmentez --time-limit ou exécutez ce code sur un GPU
unjudged-no-cccl = { $place ->
    [none] le code
   *[other] { $place }
} a besoin des en-têtes NVIDIA de Thrust et de libcu++ (CCCL), qui sont introuvables ; ce n'est pas une erreur de votre part : { get-cccl }
get-cccl = exécutez `sudo apt install libthrust-dev libcu++-dev`, installez le paquet `cccl` de conda-forge, ou indiquez dans GRADER_CCCL un dossier qui contient `thrust/`
unjudged-memory = l'exécution demande plus de { $gibibytes } Gio sur le device CPU, en comptant la mémoire du device et les relevés des vérificateurs ; utilisez une entrée plus petite, cherchez une boucle qui alloue sans arrêt, ou exécutez ce code sur un GPU
unjudged-too-slow = le kernel est trop lent pour le device CPU sur le cas { $case }, même s'il avançait et que rien n'était faux jusque-là ; donnez moins de travail à chaque thread, ou vérifiez le kernel sur un GPU
unjudged-unmeasured = { note-unmeasured } ; exécutez ce code sur un GPU
unjudged-no-exit-record = le programme s'est terminé sans exécuter ses gestionnaires de fin (atexit), et les vérificateurs n'ont donc laissé aucun relevé ; sortez de `main` par un return, ou appelez `exit`
unjudged-incomplete-evidence = il manque aux observations enregistrées une exécution nécessaire au verdict ; enregistrez-les de nouveau
note-reads-empty-input = le code lit l'entrée standard, qui est vide dans le cas qui échoue
