### Numbers, nouns and lists. The English file explains the functions.

count = { $count ->
    [one] { $count } { $singular }
   *[other] { $count } { $plural }
}
span = { $count ->
    [one] { NOUN($noun) } { $first }
   *[other] { NOUNS($noun) } { $first } à { $last }
}
ordinal = { $position ->
    [2] deuxième
    [3] troisième
   *[other] { PLAIN($position) }e
}
digit-group = {"\u00A0"}
decimal-mark = ,
list = { $others } et { $last }
percent = { $percent } %
size-in-bytes = { $amount } { $unit ->
    [0] o
    [1] Kio
    [2] Mio
   *[3] Gio
}
percent-nearly-none = moins de 0,1 %
percent-nearly-all = plus de 99,9 %

shape-colour = { PLAIN($width) }×{ PLAIN($height) } pixels RVB
shape-with-alpha = { PLAIN($width) }×{ PLAIN($height) } pixels RVBA
shape-grey = { PLAIN($width) }×{ PLAIN($height) } pixels gris
shape-array = { $width ->
    [one] { $width } valeur { $element }
   *[other] { $width } valeurs { $element }
}
shape-matrix = { PLAIN($width) }×{ PLAIN($height) } valeurs { $element }
shape-volume = { PLAIN($width) }×{ PLAIN($height) }×{ PLAIN($channels) } valeurs { $element }

noun-block = bloc
    .plural = blocs
noun-bug = bogue
    .plural = bogues
noun-byte = octet
    .plural = octets
noun-byte-of-row = octet d'une ligne
    .plural = octets d'une ligne
noun-case = cas
    .plural = cas
noun-change = modification
    .plural = modifications
noun-column = colonne
    .plural = colonnes
noun-core = cœur
    .plural = cœurs
noun-element = élément
    .plural = éléments
noun-exercise = exercice
    .plural = exercices
noun-file = fichier
    .plural = fichiers
noun-finding = constat
    .plural = constats
noun-lab = TP
    .plural = TP
noun-lane = voie
    .plural = voies
noun-new-or-changed-file = fichier nouveau ou modifié
    .plural = fichiers nouveaux ou modifiés
noun-parameter = paramètre
    .plural = paramètres
noun-line = ligne
    .plural = lignes
noun-pixel = pixel
    .plural = pixels
noun-row = ligne
    .plural = lignes
noun-stage = étape
    .plural = étapes
noun-submission = rendu
    .plural = rendus
noun-thread = thread
    .plural = threads
