### Faults of the machine, each with its remedy. None is the student's.

## Tools.

machine-no-compiler = aucun compilateur C++ n'est installé ; installez g++ 11 ou plus récent, par exemple avec `sudo apt install g++`
machine-bad-compiler-variable = CXX désigne { $chosen }, qui n'est pas un programme ; installez-le, ou supprimez la variable CXX
machine-not-a-compiler = { $path } ne compile pas le C++ ; installez g++ 11 ou plus récent, ou indiquez-le dans CXX
machine-compiler-too-old = { $compiler } est trop ancien ; installez la version 11 ou une plus récente, et indiquez-la dans CXX
machine-cannot-build-device = { $compiler } ne peut pas compiler le device CPU ({ $message }) ; installez g++ avec sa bibliothèque standard, ou indiquez un autre compilateur dans CXX
machine-no-make = make n'est pas installé ; installez-le, par exemple avec `sudo apt install make`
machine-no-cargo = { $file } doit être compilé, et cette machine n'a pas cargo ; installez Rust, ou lancez `grader build { $exercise }` dans ce TP sur une machine qui l'a (avec --bugs, pour `verify` ou --solution) ; un TP créé par `grader init DIR --host cpp` s'en passe
machine-rustc-does-not-start = rustc ne démarre pas ({ $message }) ; lancez `rustup default stable`
machine-rustc-fails = rustc n'a pas pu fonctionner ({ $message }) ; réparez l'installation de Rust avec `rustup update`
machine-cannot-build-cudarc = cargo n'a pas pu compiler cudarc ({ $message }) ; la première compilation a besoin du réseau ; lancez donc `grader build` dans ce TP sur une machine qui y a accès
machine-bad-nvcc-variable = GRADER_NVCC désigne { $chosen }, qui n'est pas un programme ; corrigez ou supprimez cette variable
machine-not-nvcc = { $path } ne répond pas comme nvcc ; réparez le toolkit CUDA, ou définissez GRADER_NVCC=none
machine-toolkit-lacks = ce toolkit CUDA est installé sans { $library } ; installez ce composant, par exemple le paquet lib{ $library }-dev
machine-nvcc-unusable = nvcc { $version } ne peut même pas compiler un kernel trivial ({ $message }) ; { $setup ->
    [none] réparez le toolkit CUDA
   *[known] { $setup }
}
machine-debug-flag-in-environment = NVCC_PREPEND_FLAGS ou NVCC_APPEND_FLAGS contient -G, qui rend un kernel plusieurs fois plus lent ; retirez cette option
machine-tool-fails = { $tool } n'a pas pu fonctionner ({ $message }) ; { $setup }
machine-tool-killed = quelque chose a tué { $tool } ; fermez d'autres programmes pour libérer de la mémoire
machine-cache-unwritable = le grader ne peut pas écrire dans { $folder } ({ $cause }) ; indiquez dans GRADER_CACHE un dossier où vous pouvez écrire
machine-bad-cache-limit = GRADER_CACHE_LIMIT vaut `{ $chosen }`, qui n'est pas un nombre de mégaoctets ; corrigez ou supprimez cette variable
machine-path-not-utf8 = le chemin du TP n'est pas en UTF-8 ; renommez son dossier

## The device.

machine-no-gpu = aucun GPU n'est utilisable, car { $absence } ; retirez --device gpu pour utiliser le device CPU
machine-gpu-needs-nvcc = il faut nvcc pour compiler pour le GPU { $gpu } ; ajoutez le dossier bin du toolkit CUDA au PATH, ou utilisez --device cpu
machine-toolkit-too-new = nvcc est en version { $nvcc } et le pilote ne va pas au-delà de CUDA { $release } : { setup-driver-too-old }
machine-gpu-busy = le GPU n'a fourni aucun contexte en { PLAIN($seconds) } s ; regardez avec `nvidia-smi` si d'autres s'en servent, ou utilisez --device cpu
machine-gpu-fails = le GPU échoue avec { $error } : { $setup }
machine-driver-fails = le device ({ $device }) échoue avec { $error } ; { $setup ->
    [none] regardez si `nvidia-smi` indique qu'il est occupé
   *[known] { $setup }
}
machine-driver-crashed = le pilote du device ({ $device }) a planté ou s'est bloqué ; essayez `grader doctor`
machine-cannot-run = { $setup ->
    [none] le programme n'a pas pu être exécuté : { $breakage }
   *[known] le programme n'a pas pu être exécuté : { $breakage } ; { $setup }
}
machine-does-not-load = le programme ne démarre pas sur cette machine ({ $message }) ; installez ce que cite ce message, ou supprimez .grader/cache et recompilez ici
machine-out-of-memory = cette machine a manqué de mémoire alors que le programme occupait { $mebibytes } Mio, vérificateurs compris ; prenez une entrée plus petite, libérez de la mémoire ou, sur un cluster, demandez-en davantage avec --mem
machine-killed = quelque chose a tué le programme ; fermez d'autres programmes pour libérer de la mémoire

## Debuggers, and the operating system.

machine-no-gdb = gdb n'est pas installé ; installez-le, par exemple avec `sudo apt install gdb`
machine-no-cuda-gdb = cuda-gdb n'est pas installé ; installez-le avec le toolkit CUDA, ou déboguez avec --device cpu
machine-debugger-fails = { $path } ne fonctionne pas ({ $message }) ; { $setup ->
    [none] réinstallez-le
   *[known] { $setup }
}
machine-debugger-too-old = { $path } est gdb { PLAIN($version) }, et le grader a besoin de gdb { PLAIN($oldest) } au moins ; installez une version plus récente
machine-no-slurm = { $name } n'est pas installé, cette machine n'est donc pas un nœud de connexion Slurm ; retirez --slurm
machine-srun-failed = srun n'a pas mené cette exécution à son terme ({ $message ->
    [none] le job a été annulé
   *[other] { $message }
}) ; { slurm-remedy }
machine-system = { $cause }

## Why there is no GPU to use.

absence-no-driver = le pilote NVIDIA n'est pas installé
absence-foreign-driver = libcuda.so.1 n'est pas le pilote NVIDIA
absence-driver-crashed = le pilote NVIDIA a planté ou s'est bloqué (`nvidia-smi` fonctionne-t-il ?)
absence-job-without-gpu = ce job Slurm n'a pas demandé de GPU ; lancez-en donc un avec `srun --gres=gpu:1`
absence-hidden = CUDA_VISIBLE_DEVICES vaut `{ $visible }` et ne désigne aucun GPU ; supprimez donc cette variable
absence-node-without-gpu = ce nœud n'a pas de GPU pour vous ; demandez-en donc un avec `srun --gres=gpu:1 --pty bash`
absence-no-device = le pilote ne voit aucun GPU ; sur un portable, activez-le (`sudo prime-select on-demand`), et sur un cluster, quittez le nœud de connexion
absence-known = { $setup }
absence-driver-does-not-start = le pilote ne démarre pas (erreur CUDA { PLAIN($status) } ; `nvidia-smi` fonctionne-t-il ?)

## Why a host or the CPU device could not run.

breakage-no-driver-library = libcuda.so n'a pas pu être chargé
breakage-foreign-driver-library = un autre libcuda.so que celui du grader a été chargé
breakage-device-unavailable = le device ne peut pas être ouvert ({ $error })
breakage-cannot-read = impossible de lire { $path } : { $cause }
breakage-cannot-write = impossible d'écrire { $path } : { $cause }
breakage-no-address-space = le device CPU ne peut pas réserver d'espace d'adressage ; augmentez `ulimit -v`
breakage-no-thread-stack = le device CPU ne peut pas allouer la pile d'un thread ({ $cause }) ; augmentez `ulimit -v`
breakage-unreadable-symbols = les symboles du programme sont illisibles

## Known faults of a set-up.

setup-compiler-too-new = { $newest ->
    [none] le compilateur C++ est trop récent pour ce toolkit CUDA ; indiquez-en donc un plus ancien avec NVCC_PREPEND_FLAGS='-ccbin g++-N'
   *[known] le compilateur C++ est trop récent pour ce toolkit CUDA ; installez donc g++-{ $newest } et définissez NVCC_PREPEND_FLAGS='-ccbin g++-{ $newest }'
}
setup-nvcc-and-gcc11 = nvcc 11.5 ne fonctionne pas avec g++ 11 ; installez donc un toolkit CUDA plus récent, ou g++-10 avec NVCC_PREPEND_FLAGS='-ccbin g++-10'
setup-glibc-too-new = la bibliothèque C est trop récente pour ce toolkit CUDA et un autre g++ n'y changera rien ; installez donc CUDA 13.0 pour glibc 2.41, ou 13.2 pour glibc 2.42
setup-gpu-too-old = CUDA 13 ne prend plus en charge les GPU antérieurs à sm_75 ; installez donc CUDA 12.9 ou une version plus ancienne
setup-toolkit-too-old = ce toolkit CUDA est plus ancien que le GPU ; installez-en donc un plus récent
setup-driver-too-old = le pilote est plus ancien que le toolkit CUDA ; mettez donc le pilote à jour, ou installez la version de CUDA qu'affiche `nvidia-smi`
setup-wrong-architecture = le code n'a pas été compilé pour ce GPU ; retirez donc tout -arch ou -gencode de NVCC_PREPEND_FLAGS et de NVCC_APPEND_FLAGS, et utilisez un toolkit CUDA qui ne soit pas plus récent que le pilote
setup-stub-not-linked = l'éditeur de liens a besoin du stub du toolkit CUDA ; ajoutez donc son dossier lib64/stubs avec -L, et jamais dans LD_LIBRARY_PATH
setup-stub-hides-driver = le dossier stubs/ du toolkit CUDA masque le pilote ; retirez-le donc de LD_LIBRARY_PATH
setup-driver-mismatch = le pilote a été mis à jour et son ancien module noyau est toujours chargé ; redémarrez donc la machine
setup-wsl-debugger-off = sous WSL2, mettez à 1 le DWORD HKLM\SOFTWARE\NVIDIA Corporation\GPUDebugger\EnableInterface dans le registre de Windows
setup-no-debugger-library = il manque le fichier libcudadebugger.so.1 du pilote ; installez donc ce paquet dans la même version que le pilote (dans un conteneur, montez le fichier depuis la machine hôte)
setup-no-curses = ce cuda-gdb est ancien et a besoin de { $library } ; installez donc les paquets libncurses5 et libtinfo5, ou un toolkit CUDA plus récent
setup-wrong-python = ce cuda-gdb réclame un Python qui n'est pas installé ; installez donc un toolkit CUDA plus récent, ou la version de Python qu'il indique
setup-gdb-without-python = ce gdb n'a pas Python ; installez donc le paquet `gdb` complet à la place de `gdb-minimal`
setup-gpu-drives-display = ce GPU gère l'écran ; définissez donc CUDA_DEBUGGER_SOFTWARE_PREEMPTION=1, ou déboguez avec --device cpu
setup-display-watchdog = sur un GPU qui gère l'écran, le watchdog de l'affichage arrête un kernel au bout de quelques secondes ; utilisez donc un autre GPU, ou --device cpu
setup-disk-full = libérez de l'espace disque
setup-out-of-memory = fermez d'autres programmes pour libérer de la mémoire
setup-broken-compiler = réinstallez g++
setup-no-library = installez cette bibliothèque, ou indiquez son dossier avec -L
setup-no-linker = installez g++
setup-no-open-mp = installez la bibliothèque OpenMP de votre compilateur, ou définissez CXX=g++
machine-no-header = cet exercice inclut <{ $header }>, qui manque sur cette machine ; installez cette bibliothèque avec ses en-têtes (souvent un paquet dont le nom finit par -dev), ou ajoutez son dossier à CPATH
