### Findings from the build, from a run that fails, and from the host's calls.

## The build. $cause is the tool's first error, or one of the causes here.

refusal-cause-diagnostic = { $message }
refusal-cause-over-limits = il n'a pas terminé dans ses limites de temps, de mémoire, de processus et de sortie
refusal-cause-silent = il a échoué sans rien afficher
refusal-cause-compiles-nothing = il ne compile aucun fichier source
refusal-cause-never-runs-nvcc = sa première cible n'exécute jamais nvcc sur kernel.cu
refusal-cause-undefined-reference = { $message }
    .advice = La fonction est déclarée, mais rien ne la définit. Indiquez le fichier qui la définit, ou ajoutez sa bibliothèque avec `-l`, comme dans `-lpng`.
refusal-cause-declaration-of-c = { $message }
    .advice = En Rust, une variable se déclare avec `let`, et son type éventuel vient après le nom : `let blocks: u32 = 4;`. Écrivez `let mut` pour une variable qui change.
refusal-cause-ceil-of-c = { $message }
    .advice = Pour diviser des entiers non signés en arrondissant vers le haut, Rust a `a.div_ceil(b)`. En C aussi, `ceil(a / b)` arrive trop tard, car la division a déjà arrondi vers le bas.
refusal-cause-sizeof-of-c = { $message }
    .advice = En Rust, cela s'écrit `size_of::<f32>()`, et les types de CUDA n'existent pas : pour un `uchar3`, écrivez `size_of::<[u8; 3]>()`. `alloc` compte en éléments, et seul `shared_mem_bytes` compte en octets.
refusal-cause-copy-order-of-c = { $message }
    .advice = cudarc prend la source en premier, contrairement à `cudaMemcpy` : `memcpy_dtod(&source, &mut destination)`.
refusal-cause-loop-of-c = { $message }
    .advice = En Rust, on compte avec `for i in 0..n`, et on écrit `i += 1` au lieu de `i++`.
refusal-cause-conditional-of-c = { $message }
    .advice = Rust n'a pas de `?:`, car `if` donne une valeur : `if a < b {"{"} a {"}"} else {"{"} b {"}"}`.
refusal-cause-cast-of-c = { $message }
    .advice = En Rust, on convertit avec `as`, placé après la valeur : `n as u32`.
refusal-cause-mixed-numbers = { $message }
    .advice = Contrairement au C, Rust ne convertit jamais de lui-même un type de nombre en un autre. Écrivez la conversion : `n as u32`.
refusal-cause-launch-configuration = les valeurs entre `<<<` et `>>>` ne conviennent pas
    .advice = Ce sont la grille et le bloc puis, au besoin, le nombre d'octets de mémoire partagée dynamique et le stream.
refusal-cause-host-function-on-device = le code du device appelle `{ $message }`, qui est une fonction de l'hôte
    .advice = nvcc le refuse aussi. Marquez la fonction `__device__`, ou `__host__ __device__` si elle est appelée des deux côtés.
refusal-cause-host-library-on-device = { refusal-cause-host-function-on-device }
    .advice = nvcc le refuse aussi. L'essentiel des bibliothèques C et C++ n'existe que sur l'hôte. Un kernel dispose de `printf`, de `min`, de `max` et des fonctions mathématiques.
refusal-cause-host-variable-on-device = le code du device utilise `{ $message }`, qui est une variable de l'hôte
    .advice = nvcc le refuse aussi. Passez la variable en argument au kernel, ou déclarez-la `constexpr`, `__constant__` ou `__device__`.
refusal-cause-device-function-on-host = le code de l'hôte appelle `{ $message }`, qui est une fonction `__device__`
    .advice = nvcc le refuse aussi. Si l'appelant doit s'exécuter sur le device, marquez-le en conséquence. Si les deux côtés ont besoin de la fonction, marquez-la `__host__ __device__`.
refusal-cause-call-of-kernel = le kernel `{ $message }` est appelé comme une fonction
    .advice = nvcc le refuse aussi. Un kernel se lance, comme dans `kernel<<<blocks, threads>>>(arguments)`.
refusal-cause-launch-of-other-function = le code lance `{ $message }`, qui n'est pas un kernel
    .advice = nvcc le refuse aussi. Seule une fonction `__global__` accepte `<<<…>>>`.
refusal-cause-initialized-shared = la variable `__shared__` `{ $message }` est initialisée dans sa déclaration
    .advice = nvcc le refuse aussi. Faites affecter la valeur par un seul thread, puis appelez `__syncthreads()`.
refusal-cause-variable-length-array = la taille de ce tableau n'est pas une constante
    .advice = nvcc le refuse aussi. Dans le code du device, donnez à un tableau local la plus grande taille dont il peut avoir besoin.
refusal-cause-too-much-shared-memory = ce kernel déclare { $message } octets de mémoire partagée, alors que la limite est de 49152
    .advice = nvcc le refuse aussi. Utilisez une tuile plus petite, ou de la mémoire partagée dynamique avec `cudaFuncSetAttribute`.
make-fails = `make` échoue : { $cause }
command-line-refused = `make` échoue, car { $tool } refuse sa ligne de commande : { $cause }
file-refused = { $tool } refuse { $file } : { $cause }
code-refused = { $tool } refuse le code : { $cause }
no-debug-info = le kernel est compilé sans `-G` : sur un GPU, aucun débogueur ne peut donc s'y arrêter
    .advice = `-g` ne couvre que le code de l'hôte ; passez aussi `-G` à nvcc.

## Loading and launching a kernel.

mangled-kernel = l'hôte cherche `{ $wanted }`, mais le C++ a renommé ce kernel en `{ $symbol }`
    .advice = Déclarez-le `extern "C"` pour qu'il garde son nom.
missing-kernel = { $count ->
    [0] l'hôte cherche un kernel nommé `{ $wanted }`, mais le fichier n'en contient aucun qu'un hôte puisse charger
   *[other] l'hôte cherche un kernel nommé `{ $wanted }`, mais le fichier contient seulement { $present }
}
    .advice = Un hôte charge un kernel par son nom exact. Ce kernel doit être `extern "C" __global__`, et ne pas être un template.
name-not-found = l'hôte demande un nom qui n'existe pas dans kernel.cu
    .advice = { missing-kernel.advice }
wrong-parameter = le paramètre { $position } de `{ $kernel }` est { $found }, mais l'hôte passe `{ $name }` comme { $wanted }
    .advice = Un lancement copie des octets bruts et ne convertit rien. Les paramètres doivent être { $parameters }.
wrong-parameter-count = `{ $kernel }` a { COUNT($found, "parameter") }, mais l'hôte en passe { $wanted }
    .advice = { wrong-parameter.advice }
parameter-type = { $class ->
    [pointer] un pointeur
    [float] un flottant { parameter-size }
    [struct] une structure { parameter-size }
   *[integer] un entier { parameter-size }
}
parameter-size = { $size ->
    [8] de 8 octets
    [1] d'un octet
   *[other] de { PLAIN($size) } octets
}
missing-arguments = `{ $kernel }` a { COUNT($needed, "parameter") }, mais le lancement en passe moins
    .advice = Rien ne vérifie les arguments d'un lancement : donnez un `.arg(…)` par paramètre, dans l'ordre.

## A call that the driver refuses, and the reasons that the CPU device gives for it.

call-fails = un appel CUDA échoue avec { $error }
    .advice = L'erreur d'un kernel est signalée par l'appel suivant, quel qu'il soit : la cause est donc dans le lancement qui précède cette ligne.
call-fails-with-reason = { call-fails } : { $reason }
    .advice = { call-fails.advice }
call-fails-with-description = { call-fails } ({ $description })
    .advice = { call-fails.advice }

copy-operand = { $operand ->
    [source] la source
   *[destination] la destination
}
reason-empty-grid = la grille fait { $grid } blocs, alors qu'aucune dimension ne doit valoir 0
reason-empty-block = un bloc fait { $block } threads, alors qu'aucune dimension ne doit valoir 0
reason-too-many-threads = un bloc de { $block } compte { $threads } threads, alors que la limite est de { PLAIN($limit) }
reason-beyond-launch-bounds = un bloc de { $block } compte { $threads } threads, alors que les `__launch_bounds__` du kernel en autorisent { PLAIN($limit) }
reason-grid-and-block-swapped = un bloc de { $block } compte { $threads } threads, pour une limite de 1024, alors que la grille de { $grid } ferait un bon bloc
    .advice = La grille et le bloc sont peut-être intervertis. Un lancement donne d'abord le nombre de blocs, puis le nombre de threads par bloc.
reason-block-too-large = un bloc fait { $block } threads, alors que les limites sont de { $limits }
reason-grid-too-large = la grille fait { $grid } blocs, alors que les limites sont de { $limits }
reason-too-much-dynamic-shared-memory = il demande { $asked } octets de mémoire partagée dynamique, alors que la limite est de { PLAIN($limit) }
reason-grid-not-resident = les { $blocks } blocs d'un lancement coopératif doivent tous être en même temps sur le GPU, et un multiprocesseur en accueille { $resident }
    .advice = Lancez un nombre de blocs égal à ce que donne `cudaOccupancyMaxActiveBlocksPerMultiprocessor`, multiplié par le nombre de multiprocesseurs, et faites boucler chaque thread sur les données.
reason-shared-memory-opt-in-too-large = un bloc peut avoir au plus { PLAIN($limit) } octets de mémoire partagée
reason-empty-allocation = il alloue 0 octet
reason-huge-allocation = { $is_negative ->
    [true] il alloue { $bytes } octets, soit { $signed } en nombre signé
   *[false] il alloue { $bytes } octets, ce qu'aucun GPU ne possède
}
    .advice = Regardez comment la taille est calculée. Un produit de valeurs `int` déborde avant de devenir un `size_t` : commencez-le donc par `sizeof(…)`.
reason-out-of-memory = la mémoire est épuisée, et { $count } tampons alloués plus tôt à cette ligne n'ont jamais été libérés
    .advice = Libérez chaque tampon quand il ne sert plus, ou allouez-en un seul avant la boucle.
reason-null-result = l'adresse où ranger le nouveau pointeur est un pointeur nul
    .advice = L'appel a besoin de l'adresse du pointeur, comme dans `cudaMalloc(&d, bytes)`.
reason-double-free = cette mémoire a déjà été libérée
    .advice = Ne libérez chaque tampon qu'une fois. La copie d'un pointeur, ou d'un objet qui le libère, désigne toujours le même tampon.
reason-freed-by-reset = `cudaDeviceReset` a déjà libéré cette mémoire
    .advice = Une réinitialisation détruit toutes les allocations, tous les streams et tous les événements. Faites cet appel en dernier, après tout destructeur qui libère de la mémoire.
reason-kernels-memory = le pointeur vient d'un `malloc` ou d'un `new` fait dans un kernel, et l'hôte ne peut ni copier ni libérer cette mémoire
    .advice = Faites copier les données par un kernel dans un tampon issu de `cudaMalloc`, et faites libérer cette mémoire par un kernel.
reason-host-allocation = le pointeur vient de `malloc` ou de `new`
    .advice = Libérez-le avec `free` ou `delete`.
reason-wrong-free = cet appel ne peut pas libérer { memory-kind }
    .advice = { memory-kind.advice }
reason-use-after-free = { copy-operand } a été libérée
    .advice = Ne libérez un tampon qu'après sa dernière utilisation.
reason-address-of-pointer = { copy-operand } est l'adresse de la variable de l'hôte qui contient un pointeur du device
    .advice = Retirez le `&`. `cudaMalloc` prend l'adresse du pointeur, car il lui donne sa valeur ; une copie prend le pointeur lui-même.
reason-variable-as-pointer = { copy-operand } est une variable `__device__` ou `__constant__`, dont l'adresse sur l'hôte est inutilisable sur le device
    .advice = Utilisez `cudaMemcpyToSymbol` ou `cudaMemcpyFromSymbol`, ou obtenez un pointeur du device avec `cudaGetSymbolAddress`.
reason-wrong-direction = le sens de la copie est l'inverse de celui qu'indiquent ses deux pointeurs
    .advice = La destination vient en premier et la source en second, comme dans une affectation. Échangez les deux, ou inversez le sens.
reason-no-such-direction = cette copie ne peut pas se faire dans ce sens
reason-row-wider-than-pitch = une ligne fait { PLAIN($width) } octets, alors que le pitch de { copy-operand } n'est que de { PLAIN($pitch) }
    .advice = Les largeurs comme les pitchs se comptent en octets. Le pitch d'un tableau ordinaire de l'hôte est sa largeur multipliée par `sizeof(…)`.
reason-not-an-allocation = le pointeur n'est pas le début d'une allocation CUDA
reason-past-the-end = il porte sur { $bytes } octets, alors que { copy-operand } n'en a que { PLAIN($room) }
reason-null-pointer = { copy-operand } est un pointeur nul
reason-outside-allocation = { copy-operand } se trouve hors de son tampon
reason-not-device-memory = { copy-operand } n'est pas dans la mémoire du device ; vérifiez le sens de la copie et l'ordre des arguments
reason-no-such-variable = il n'existe aucune variable nommée `{ $name }`
reason-not-a-variable = ce n'est pas une variable `__device__` ou `__constant__`
reason-address-of-symbol = il reçoit un pointeur vers la variable, et non la variable
    .advice = Nommez la variable elle-même, sans `&` ni conversion de type.
reason-symbol-as-string = il reçoit le nom de la variable sous forme de chaîne de caractères
    .advice = Nommez la variable elle-même, sans guillemets. Seules de très anciennes versions de CUDA acceptaient une chaîne.
reason-no-such-device = il n'y a pas de device { $ordinal }
    .advice = Les devices sont numérotés à partir de 0 : le dernier porte donc le nombre que donne `cudaGetDeviceCount`, moins un.
reason-no-such-peer = un device ne peut pas être son propre pair (peer)
reason-stream-of-other-device = le stream appartient au device { $owner }, alors que le device courant est le device { $current }
    .advice = Un stream appartient au device qui était le device courant lors de sa création. Appelez `cudaSetDevice` avant chaque lancement, et donnez à chaque device ses propres streams.
reason-event-of-other-device = l'événement appartient au device { $owner }, mais il est utilisé avec un stream ou un événement du device { $other }
    .advice = Un événement appartient au device qui était le device courant lors de sa création. Donnez à chaque device ses propres événements. Seule l'attente fonctionne d'un device à l'autre.
reason-library = { $rule ->
    [no-handle] son handle ne vient pas de `{ $name }`, ou a été détruit
    [no-graph] son graphe ne vient ni de `cudaGraphCreate` ni de `cudaStreamEndCapture`, ou a été détruit
    [odd-count] les nombres de loi normale sont tirés par paires, et { PLAIN($given) } est impair
    [negative-size] une taille vaut { $given }
    [leading-dimension] `{ $name }` vaut { PLAIN($given) }, mais doit valoir au moins { PLAIN($limit) }, le nombre de lignes de la matrice stockée ; cuBLAS stocke une matrice colonne par colonne
    [plan-size] un plan demande une à trois tailles et un nombre de transformées (batch), valant chacun au moins 1
    [channels] un texel a 1, 2 ou 4 canaux de même taille, de 8, 16 ou 32 bits chacun
    [array-width] il va jusqu'à l'octet { PLAIN($given) } de lignes qui en comptent { PLAIN($limit) }
    [array-height] il va jusqu'à la ligne { PLAIN($given) } d'un tableau qui en compte { PLAIN($limit) }
    [array-depth] il va jusqu'à la tranche { PLAIN($given) } d'un tableau qui en compte { PLAIN($limit) }
    [array-or-pointer] chaque côté doit être soit un tableau, soit un pointeur ; mettez d'abord toute la structure `cudaMemcpy3DParms` à zéro
    [slice-height] il copie { PLAIN($given) } lignes de chaque tranche, alors que le `ysize` du pointeur avec pitch vaut { PLAIN($limit) }
    [texture-start] une texture doit commencer à un multiple de 512 octets dans la mémoire du device, comme le fait une allocation
    [texture-pitch] le pitch d'une texture doit être un multiple de 32 octets, et { PLAIN($given) } n'en est pas un ; `cudaMallocPitch` en fournit un
    [normalised-reads] `cudaReadModeNormalizedFloat` est réservé aux entiers de 8 ou 16 bits
    [filtered-integers] le filtrage linéaire donne des flottants : pour des entiers, il faut donc `cudaReadModeNormalizedFloat`
    [surface-array] une surface a besoin d'un tableau CUDA
    [capture-default-stream] le stream par défaut ne peut pas participer à une capture ; passez le stream capturé à chaque lancement et à chaque copie
    [capture-wait] l'hôte ne doit ni attendre ni allouer pendant la capture d'un stream
    [capture-event] un stream capturé ne peut attendre qu'un événement enregistré dans la même capture
    [graph-cycle] les dépendances du graphe forment un cycle
    [graph-node] un nœud n'appartient pas à ce graphe
    [capture-twice] le stream est déjà en cours de capture
    [capture-not-begun] aucune capture n'a commencé dans ce stream
    [capture-unjoined] un autre stream a rejoint la capture, et le premier n'a pas attendu qu'il se termine
   *[other] un argument est invalide
}
reason-no-such-stream = le stream n'a jamais été créé, ou a été détruit
reason-event-without-timing = l'événement a été créé avec le chronométrage désactivé
reason-event-not-recorded = l'événement n'a jamais été enregistré
reason-no-such-event = l'événement n'a jamais été créé, ou a été détruit

## Crashes and limits.

subject-program = le programme
assertion-fails = { $subject } échoue sur l'assertion `{ $condition }`
trap = { $subject } appelle `__trap()`
host-error = { $panicked ->
    [true] l'hôte panique : { $message }
   *[false] l'hôte renvoie une erreur : { $message }
}
host-touches-device = l'hôte { action } une zone de mémoire du device par un accès direct
    .advice = Seuls les kernels peuvent suivre un pointeur issu de `cudaMalloc`. Utilisez `cudaMemcpy`, ou `cudaMallocManaged`.
stack-overflow = { $subject } fait déborder sa pile
    .advice = Cherchez une récursion sans fin, ou un très grand tableau local.
crash = { $subject } plante sur { $cause ->
    [segmentation] une erreur de segmentation
    [abort] un abandon (abort)
    [arithmetic] une erreur arithmétique, comme une division par zéro
    [instruction] une instruction illégale (une fonction se termine-t-elle sans renvoyer sa valeur ?)
   *[other] le signal { $signal }
}
early-exit = l'hôte se termine avec le code de retour { PLAIN($status) } avant d'avoir renvoyé une sortie
exit-status = le programme se termine avec le code de retour { PLAIN($status) }{ $status ->
    [0] , alors qu'il devrait signaler une erreur
   *[other] {""}
}
interrupted = { $subject } s'exécutait encore à la fin du temps imparti
    .advice = Cherchez une boucle dont le compteur est modifié dans son corps, avance d'un pas de 0, ou est non signé et décroît au-delà de 0 ; ou bien une attente à laquelle rien ne met fin.
stopped-at-line = { $limit } ; { $subject } en était à cette ligne

limit-case-time = l'exécution ne s'est pas terminée en { VALUE($seconds) } s
    .advice = { interrupted.advice }
limit-program-time = le programme ne s'est pas terminé en { VALUE($seconds) } s
    .advice = { interrupted.advice } Si l'exécution est simplement lente, augmentez --time-limit.
limit-block-time = un bloc ne s'est pas terminé en { VALUE($seconds) } s
    .advice = { limit-program-time.advice }
limit-output = l'exécution a été arrêtée, car elle affichait un déluge de texte
    .advice = Dans un kernel, un `printf` est exécuté par chaque thread. N'affichez que depuis un seul thread, par exemple avec `if (blockIdx.x == 0 && threadIdx.x == 0)`, et vérifiez que la boucle qui l'entoure se termine.
limit-memory = l'exécution a été arrêtée, car elle utilisait plus de { PLAIN($gibibytes) } Gio de mémoire
limit-tasks = l'exécution a été arrêtée, car elle a démarré plus de { PLAIN($most) } threads
limit-files = l'exécution a été arrêtée, car elle écrivait des fichiers trop nombreux ou trop gros

## An output of the wrong size.

misshapen = l'hôte renvoie { COUNT($bytes, "byte") } pour { $shape }, alors qu'il en faut { $needed }
    .advice = Vérifiez la longueur du tampon de sortie : elle se compte en valeurs, et un pixel en couleur en contient trois.
wrong-shape = la sortie contient { $shape }, alors qu'elle devrait contenir { $expected }
    .advice = Vérifiez la taille que l'hôte alloue, rapatrie et renvoie.
wrong-when-optimised = la sortie de la version optimisée est fausse pour { $bench }
    .advice = Les cas de la vérification sont plus petits, et compilés sans optimisation. Cherchez un indice ou une somme qui déborde à cette taille, une grille qui dépasse ses limites, ou un accès concurrent.

## A host that breaks a case's rules.

misuse-wrote-outside = le programme tente de modifier `{ $path }`, qui est hors de son dossier
    .advice = Chaque cas s'exécute dans son propre dossier. N'écrivez que dans les chemins donnés en arguments, ou dans des chemins relatifs.
misuse-no-launch = l'hôte se termine sans lancer aucun kernel
    .advice = La sortie doit venir du device. Cherchez une boucle qui ne fait aucun tour, ou un lancement préparé mais jamais effectué.
misuse-partial-warp = `{ $kernel }` s'exécute par blocs de { COUNT($threads, "thread") }, ce qui laisse { COUNT($idle, "lane") } sans travail dans le dernier warp de chaque bloc
    .advice = Un multiprocesseur exécute des warps entiers de 32 threads. Arrondissez la taille du bloc au multiple de 32 supérieur.
misuse-low-occupancy = `{ $kernel }` s'exécute par blocs de { COUNT($threads, "thread") }, et un multiprocesseur peut accueillir { $resident } de ces blocs, soit { PERCENT($occupancy) } de ses { $capacity } threads, alors que l'exercice demande { PERCENT($least) }
    .advice = Un multiprocesseur est limité en threads, mais aussi en blocs et en mémoire partagée pour ces blocs. L'API du taux d'occupation trouve une taille qui le remplit : `cudaOccupancyMaxPotentialBlockSize`, ou `occupancy_max_potential_block_size` dans cudarc.
misuse-few-waves = `{ $kernel }` reçoit { COUNT($blocks, "block") } sur un device dont les { $multiprocessors } multiprocesseurs peuvent en accueillir { $at_once } à la fois, ce qui fait { FIGURE($waves) } vague
    .advice = Les multiprocesseurs sans bloc restent inactifs. Dimensionnez la grille d'après le device : son nombre de multiprocesseurs, multiplié par le nombre de blocs qui tiennent sur chacun.
misuse-reversed-events = la durée du kernel est mesurée du second événement vers le premier, et elle est donc négative
    .advice = { misuse-untimed.advice }
misuse-empty-timer = il n'y a aucun lancement entre les deux événements de ce chronomètre, qui ne mesure donc rien
    .advice = { misuse-untimed.advice }
misuse-copy-in-timer = une copie se trouve entre les événements qui chronomètrent le kernel : sa durée est donc comptée dans celle du kernel
    .advice = { misuse-untimed.advice }
misuse-untimed = aucun lancement ne se trouve entre deux événements dont l'écart de temps est lu
    .advice = Un événement est horodaté quand le stream l'atteint. Enregistrez-en un juste avant le lancement et un juste après, puis demandez au premier le temps écoulé jusqu'au second.
misuse-unclocked = aucun lancement ne se trouve entre deux lectures de l'horloge de l'hôte
    .advice = Lisez l'horloge avant le lancement, puis de nouveau après avoir attendu le stream.
misuse-cold-timer = le chronomètre qui démarre ici englobe le premier lancement, qui paie aussi le chargement du kernel
    .advice = Faites un premier lancement et attendez qu'il se termine avant de démarrer tout chronomètre.
misuse-clock-during-kernel = l'hôte lit son horloge alors que le kernel est peut-être encore en cours d'exécution
    .advice = Un lancement ne fait qu'entrer dans une file d'attente, et rend la main aussitôt. Attendez le stream avant d'arrêter un chronomètre.
misuse-clock-during-copy = l'hôte lit son horloge alors qu'une copie est peut-être encore en cours
    .advice = { misuse-clock-during-kernel.advice }
misuse-timer-before-stop = l'hôte lit un chronomètre avant que son événement de fin n'ait été atteint
    .advice = { misuse-clock-during-kernel.advice }
misuse-all-pinned = aucun envoi n'utilise de mémoire paginable
    .advice = Pour comparer les deux types de mémoire, faites un envoi depuis un `Vec` et un autre depuis le tampon verrouillé.
misuse-all-pageable = toutes les copies utilisent de la mémoire paginable, et aucune de la mémoire verrouillée
    .advice = Le pilote fait passer un `Vec`, morceau par morceau, par son propre tampon verrouillé. Copiez directement depuis la mémoire fournie par `alloc_pinned`.
misuse-early-read = l'hôte lit de la mémoire verrouillée avant la fin du rapatriement qui la remplit
    .advice = Une copie vers de la mémoire verrouillée rend la main aussitôt. Appelez `stream.synchronize()` avant de lire cette mémoire.
overlap = { $share ->
        [0] aucun des octets à { overlap-way } ne peut être copié
       *[other] seuls { PERCENT($share) } des octets à { overlap-way } peuvent être copiés
    } pendant qu'un kernel s'exécute, alors que l'exercice demande { PERCENT($least) }
overlap-way = { $is_upload ->
    [true] envoyer
   *[false] rapatrier
}
misuse-pageable-in-pipeline = { overlap } : cette copie utilise de la mémoire paginable
    .advice = Seule la mémoire verrouillée peut être copiée pendant que l'hôte et les kernels continuent. Allouez le tampon de l'hôte avec `cudaMallocHost`, ou `alloc_pinned` dans cudarc.
misuse-wait-in-pipeline = { overlap } : l'hôte attend ici avant de soumettre la suite du travail
    .advice = Le GPU ne peut mener de front que ce qui est dans ses files d'attente. Utilisez des copies asynchrones, laissez les streams attendre des événements, et ne faites attendre l'hôte qu'une fois, à la fin.
misuse-undivided-pipeline = { overlap } : un seul lancement fait tout le travail
    .advice = Ce lancement doit suivre tout l'envoi, et précéder tout le rapatriement. Découpez les données en morceaux, chacun avec ses propres copies et son propre lancement.
misuse-ordered-pipeline = { overlap } : l'ordre des streams place cette copie avant ou après chaque lancement
    .advice = Les tâches d'un même stream ne se chevauchent jamais, et une tâche qui attend un événement retient tout ce qui la suit dans son stream. Regardez quel stream est passé à chaque copie et à chaque lancement.
misuse-uploaded-answer = l'hôte envoie au device la réponse toute faite : ce n'est donc pas le kernel qui la calcule
    .advice = La réponse doit être calculée par le kernel, à partir de l'entrée du cas.
misuse-right-without-kernel = la sortie est correcte à { PERCENT($share) } même quand aucun kernel ne s'exécute : c'est donc l'hôte qui la calcule ou qui la contient toute faite
    .advice = { misuse-uploaded-answer.advice }
misuse-stored-answers = le résultat est correct sur les cas de l'exercice et faux sur tous les nouveaux cas du même genre, comme avec des réponses stockées d'avance

## What sets the failing cases apart from the passing ones.

clue-proportions = { $fails_when ->
    [wide] le résultat n'est faux que quand l'{ input-kind } est plus large que haute
    [tall] le résultat n'est faux que quand l'{ input-kind } est plus haute que large
    [square] le résultat n'est faux que sur les { input-kind.plural } carrées
   *[not-square] le résultat n'est correct que sur les { input-kind.plural } carrées
}
input-kind = { $is_picture ->
    [true] image
   *[false] entrée
}
    .plural = { $is_picture ->
        [true] images
       *[false] entrées
    }
clue-above = le résultat n'est faux que quand { $quantity } dépasse { $bound }
clue-below = le résultat n'est faux que quand { $quantity } vaut moins de { $bound }
clue-right-only-at = le résultat n'est correct que quand { $quantity } vaut { VALUE($value) }
clue-wrong-only-at = le résultat n'est faux que quand { $quantity } vaut { VALUE($value) }
clue-even = le résultat n'est faux que quand { $quantity } est un nombre pair
clue-multiple = le résultat n'est faux que quand { $quantity } est un multiple de { PLAIN($step) }
clue-not-multiple = le résultat n'est faux que quand { $quantity } n'est pas un multiple de { PLAIN($step) }
quantity-parameter = { $name }
quantity-size = la taille
quantity-pixels = la taille en pixels
quantity-width = la largeur
quantity-height = la hauteur
