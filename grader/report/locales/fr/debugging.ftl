### debug and doctor.

## debug

debug-command-next = exécuter la ligne suivante de ce thread
debug-command-print = afficher une variable ; `info locals` les affiche toutes
debug-command-break = s'y arrêter dans n'importe quel thread, après `continue`
debug-command-cuda = passer à un autre thread
debug-command-quit = quitter
debug-bad-index = donnez un à trois nombres entiers, comme 5 ou 2,3
debug-does-not-build = Il n'y a rien à déboguer tant que le code ne compile pas.
debug-vscode = Écriture de { $written } terminée. Ouvrez { $folder } dans VS Code avec { $is_cuda ->
    [true] l'extension Nsight de NVIDIA
   *[false] l'extension C/C++ de Microsoft
}, posez un point d'arrêt et appuyez sur F5.
debug-stopping = Arrêt dans { $stop }.
debug-break-file = --break ne désigne aucun fichier source
debug-break-line = --break attend une ligne du fichier { $file }, de 1 à { PLAIN($lines) }
debug-heading = { $heading } · le cas { $case } ({ $setting })
debug-no-debug-info = Le Makefile compile sans `-G` : sur un GPU, aucun point d'arrêt dans le kernel n'est donc jamais atteint.
debug-first-wrong = { $reason } (la première valeur fausse)
debug-program-has-no-cases = un programme complet n'a ni pixels ni cas ; choisissez avec --at, ou avec --block et --thread
debug-nothing-caught = aucun vérificateur n'a pris de thread en faute
debug-nothing-wrong = il n'y a aucune erreur
debug-pixel = le pixel ({ PLAIN($x) }, { PLAIN($y) })
debug-element = l'élément { PLAIN($pixel) }
debug-writer-unknown = le device CPU ne peut pas exécuter ce kernel : on ne sait donc pas quel thread écrit une valeur
debug-no-result = l'exécution ne laisse aucun résultat sur le device : il n'y a donc aucune valeur à attribuer à un thread
debug-first-visit = C'est le premier passage du thread sur cette ligne. Si elle est dans une boucle, utilisez `--device cpu` pour vous arrêter au bon tour.
debug-no-writer = { $has_failed ->
    [true] l'exécution échoue avant de renvoyer { $what }
   *[false] aucun thread n'écrit { $what }
}
debug-writer = c'est ce thread qui écrit { $what }
debug-host = l'hôte
debug-thread = { $launch ->
    [1] le thread { $thread } du bloc { $block }
   *[other] le thread { $thread } du bloc { $block } du { ORDINAL($launch) } lancement
}
debug-stop = { $place ->
    [none] { $who }, à l'entrée du kernel
   *[other] { $who }, à la ligne { $place }
}
debug-outside = ({ PLAIN($x) }, { PLAIN($y) }) est en dehors de la sortie ({ $shape }) ; comptez à partir de 0
vscode-unusable = { $path } n'a pas la forme qu'attend VS Code ({ $cause }) ; corrigez ce fichier, ou déplacez-le
vscode-no-object = ce n'est pas un objet
vscode-no-list = `{ $list }` n'est pas une liste

## doctor

doctor-all-works = Tout ce qui est installé fonctionne.
doctor-faults = l'installation a un défaut ({ $checks }) ; commencez par corriger le premier
doctor-label-cache = cache
doctor-label-compiler = compilateur C++
doctor-label-driver = pilote
doctor-label-cpu-launch = un lancement sur le device CPU
doctor-label-cpu-breakpoint = un point d'arrêt sur le device CPU
doctor-label-gpu-launch = un lancement sur le GPU
doctor-label-gpu-breakpoint = un point d'arrêt sur le GPU
doctor-label-gpu-sanitizer = le sanitizer sur le GPU
doctor-cache-size = { $used } Mo sur { $limit } Mo dans { $path }
doctor-cache-mended = { $size } ; ce qui était endommagé a été supprimé et sera recompilé : { $damaged }
doctor-installed = installé
doctor-does-not-start = { $path } ne démarre pas ({ $complaint }) ; réinstallez-le
doctor-no-make = il n'est pas installé ; exécutez `sudo apt install make`
doctor-no-cargo = il n'est pas installé, donc seuls les hôtes compilés ailleurs par `grader build` pourront s'exécuter ; rustup l'installe
doctor-no-cccl = il n'est pas installé, donc le device CPU ne peut pas exécuter les programmes qui utilisent Thrust ; { get-cccl }
doctor-no-gdb = il n'est pas installé, donc le débogage est impossible sans GPU ; exécutez `sudo apt install gdb`
doctor-no-toolkit-tool = il n'est pas installé ; il est fourni avec le toolkit CUDA, et ne sert qu'avec un GPU
doctor-no-slurm = il n'est pas installé, et ne se trouve que sur un cluster
doctor-no-cluster = srun est installé mais n'atteint aucun cluster, ce dont seul --slurm a besoin
doctor-driver = pour CUDA { $major }.{ $minor }
doctor-no-gpu = aucun n'est utilisable, donc les kernels s'exécutent sur le device CPU
doctor-no-nvcc = il n'y en a ni dans le PATH, ni dans CUDA_HOME ou CUDA_PATH, ni dans /usr/local/cuda* ; installez le toolkit CUDA, ou ajoutez son dossier bin au PATH
doctor-nvcc = { $version } ({ $path })
doctor-newer-nvcc = { $detail } ; { $path } est plus récent ({ $version }) : pour l'utiliser, mettez son dossier en tête du PATH
doctor-launched = compilé et exécuté, avec le bon résultat
doctor-no-debugger = non essayé, car son débogueur est absent ou ne démarre pas
doctor-refused = { $tool } refuse un programme correct ({ $message }) ; { $remedy }
doctor-wrong-result = un programme correct donne `{ $printed }` ; { $remedy }
doctor-repair = réparez le compilateur ou le pilote
doctor-never-ran = le kernel ne s'est jamais exécuté sous son contrôle
doctor-overrun-missed = il ne détecte pas un dépassement introduit exprès, car { $reason }
doctor-overrun-found = a détecté un dépassement introduit exprès
doctor-stopped = arrêt dans le thread 5, et affichage de sa variable locale
doctor-allow-ptrace = autorisez ptrace ici (dans un conteneur, --cap-add SYS_PTRACE)
doctor-check-debugger-library = vérifiez que la bibliothèque libcudadebugger.so.1 du pilote est installée, et que ptrace est autorisé ici
doctor-not-stopped = il n'a pas été atteint ({ $printed }) ; { $remedy }
