//! Random, well-typed programs, grown from templates.
//!
//! A kind of value is a letter: `I` int, `K` small int, `B` bool, `P` player, `C` cell, `V` what a grid holds,
//! `L` list of ints, `D` domain of ints, `N` list of lists, `Q` list of cells, `S` set, `A` array, `G` grid,
//! `O` cell that is mostly on the board, `W` directions, `T` turned square, `U` set of cells, `E` enum, `Z` word,
//! `H` list of sets, `M` cell or `empty`, `F` condition that only this kind of grid allows.
//! As statements, `X` is a block and `Y` the body of a loop.
//!
//! In a template `@I` is an expression and `~I` a place to store in. A template that begins `I|` binds a new int:
//! `$` is its name, and `&B` is an expression that may use it.

use fastrand::Rng;

/// The templates of a kind, with ` ¦ ` or a new line between them: those that end the growth, and the others.
fn templates(kind: char) -> [&'static str; 2] {
    match kind {
        'K' => ["1 ¦ 2 ¦ 1 ¦ 2 ¦ 3 ¦ k ¦ k", "(@I % 2 + 1) ¦ (@I % 3 + 1) ¦ min(max(@I, 1), 2) ¦ @K ¦ @K ¦ (@I % 5)"],
        'I' => [
            "0 ¦ 1 ¦ 2 ¦ (-1) ¦ (-3) ¦ 7 ¦ 64 ¦ k ¦ m ¦ m ¦ n ¦ n ¦ len(xs) ¦ row[0] ¦ at.col ¦ by[mover, k]",
            "(@I + @I) ¦ (@I - @I) ¦ (@I * @I) ¦ (-@I) ¦ (@I // @K) ¦ (@I % @K) ¦ (@I // -@K) ¦ (@I % -@K)
            (@I // @I) ¦ (@I % @I) ¦ (@I // 8) ¦ (@I % 4) ¦ (@I % -4) ¦ (@I ** @K) ¦ (2 ** (@I % 66)) ¦ big
            (big - @I) ¦ (@I + 9223372036854775800) ¦ (@I * 4611686018427387904) ¦ (-9223372036854775807 - @K)
            abs(@I) ¦ gcd(@I, @I) ¦ isqrt(abs(@I)) ¦ ceil_div(@I, @K) ¦ ceil_div(@I, @I) ¦ xor(@I, @I)
            min(@I, @I) ¦ max(@I, @I, @I) ¦ sum(@D) ¦ product(@D) ¦ xor(@D) ¦ min(@L + [@I]) ¦ max(@D) ¦ len(@D)
            (@I if @B else @I) ¦ @C.col ¦ @C.row ¦ (@L + [@I, @I, @I])[@K] ¦ @L[@K] ¦ @A[@K - 2] ¦ by[@P, @K]
            len(@N) ¦ len(@Q) ¦ count(@G, @V) ¦ I|sum(&I for $ in @D if &B) ¦ I|count(&B for $ in @D)
            C|sum(&I for $ in @Q) ¦ L|sum(&I for $ in @N) ¦ I|[&I for $ in 0..@K + 3][@K] ¦ P|max(&I for $ in player)
            C|count(&B for $ in @G) ¦ f(@I, @L) ¦ sum($x * $y for $x, $y in @Q)
            count(@L, @I) ¦ count(@Q, @C) ¦ bit_and(@I, @I) ¦ bit_or(@I, @K) ¦ popcount(abs(@I)) ¦ (@M if @B else at).row
            len(@U) ¦ len(@Z) ¦ count(marks) ¦ (@I + j) ¦ I|count(&B for $ in -@K..450) ¦ E|sum(&I for $ in Piece)",
        ],
        'B' => [
            "true ¦ flag ¦ (not flag) ¦ (m < n) ¦ (k == 2) ¦ (m != 0)",
            "(@I < @I) ¦ (@I <= @I) ¦ (@I == @I) ¦ (@I != @I) ¦ (@I >= @I) ¦ (@I < @I <= @I) ¦ (@B and @B)
            (@B or @B) ¦ (not @B) ¦ (@B == @B) ¦ (@I in @D) ¦ (@I not in @D) ¦ (@C in @Q) ¦ (@L in @N) ¦ (@C in @G)
            (@L == @L) ¦ (@N != @N) ¦ (@Q == @Q) ¦ (@S == @S) ¦ (@S == @L) ¦ (@A == @A) ¦ (@G == @G) ¦ (@C == @C)
            (@P == @P) ¦ (owner == @P) ¦ (@G[@C] == @V) ¦ (@G[@C] != @G[@C]) ¦ (@G[@C] == outside)
            I|any(&B for $ in @D) ¦ I|all(&B for $ in @D) ¦ C|any(&B for $ in @Q) ¦ is_prime(@I % 1000)
            starts_with(@L, @L) ¦ line(@G, @V, @K) ¦ line(@G, @V, 4) ¦ connects(@G, @V, @Q, @Q, @W)
            (@C in @U) ¦ (@U == @U) ¦ (@U == @Q) ¦ (@E == @E) ¦ marks[@E] ¦ ('a' in @Z) ¦ (@Z == @Z) ¦ (@S in bags)
            (@G[@C] == @G[@O]) ¦ line(@G, @G[@O], 3) ¦ (@C in cells(@G, @G[@C]))
            @F ¦ @F ¦ @F ¦ (@M == @C) ¦ (@M != @M) ¦ (@M == empty) ¦ (@M in @Q) ¦ bit(@I, @K) ¦ (@C in [a1, b2, c1, a3, d4, b1, e5])",
        ],
        'P' => ["mover ¦ opponent ¦ first ¦ second ¦ who", "other(@P) ¦ (@P if @B else @P) ¦ @P"],
        'C' => [
            "at ¦ at ¦ (1, 1) ¦ (cols, rows) ¦ far",
            "(@K, @K) ¦ (@I, @I) ¦ (@C + @C) ¦ (@C - @C) ¦ (-@C) ¦ (@C * @K) ¦ (@C if @B else @C) ¦ (@Q + [@C])[1]",
        ],
        'O' => ["at ¦ (1, rows)", "(@I % cols + 1, @I % rows + 1) ¦ (@I % cols + 1, 1) ¦ at ¦ @C"],
        'W' => ["orthogonal ¦ diagonal ¦ around ¦ hexagonal", "@W ¦ @W ¦ [(1, 0), (-1, 2)] ¦ [@C]"],
        'L' => [
            "xs ¦ xs ¦ [1, 2, 2] ¦ [m, k]",
            "[@I] ¦ [@I, @I, @I] ¦ (@L + @L) ¦ sorted(@D) ¦ reversed(@D) ¦ digits(@I) ¦ (@L + [4, 5, 6])[@K..@K]
            @L[@K..@K] ¦ (@L if @B else @L) ¦ I|[&I for $ in @D] ¦ I|[$ for $ in @D if &B] ¦ (@N + [@L])[@K]
            L|[$i for $ in @N for $i in $] ¦ C|[&I for $ in @Q] ¦ I|[&I for $ in 1..5][@K..@K] ¦ h(@L, @I)",
        ],
        'D' => ["xs ¦ (1..3) ¦ row ¦ bag ¦ (1..k)", "@L ¦ @L ¦ @S ¦ @A ¦ (@K..@K) ¦ (-@K..@I % 7) ¦ by[@P] ¦ (0..40)"],
        'N' => [
            "xss ¦ [[1], [2, 3]]",
            "[@L, @L] ¦ (@N + @N) ¦ I|[&L for $ in 1..@K] ¦ I|choices(0..($ % 3) for $ in [@I, @I]) ¦ sorted(@N)
            reversed(@N) ¦ (@N if @B else @N) ¦ choices($ for $ in [@L, @L])",
        ],
        'Q' => [
            "path ¦ trail ¦ orthogonal ¦ [at]",
            "[@C, @C] ¦ cells(@G, @V) ¦ group(@G, @O, @W) ¦ C|[@C + $ for $ in @W] ¦ (@Q + @Q) ¦ cells(@K, @K)
            C|[$ for $ in @Q if &B] ¦ reversed(@Q) ¦ I|[($, 1) for $ in 1..cols] ¦ C|[$ for $ in @U]
            ray(@G, @O, @W[1]) ¦ ray(@G, @C, @C) ¦ C|[$c for $ in @W for $c in ray(@G, @O, $)] ¦ sorted(@Q) ¦ (@Q if @B else @W)
            sorted(@U) ¦ C|[$ - @C for $ in @G if &B]",
        ],
        'M' => ["spot", "(@M if @B else @O) ¦ (@O if @B else empty) ¦ @M"],
'S' => ["bag", "(@S if @B else @S) ¦ @S ¦ (bags + [@S])[1]"],
        'U' => ["spots", "(@U if @B else @U) ¦ @U"],
        'E' => ["piece ¦ pawn ¦ queen", "(@E if @B else @E) ¦ [rook, @E, knight][@K]"],
        'Z' => ["word ¦ \"ab\"", "(@Z + @Z) ¦ reversed(@Z) ¦ sorted(@Z) ¦ (@Z + \"кот\")[@K..3]"],
        'A' => ["row", "(@A if @B else @A) ¦ @A"],
        'G' => [
            "board ¦ board ¦ spare ¦ boards[k % 2 + 1]",
            "mirror(@G) ¦ flip(@G) ¦ half_turn(@G) ¦ (@G if @B else @G) ¦ @G ¦ @T",
        ],
        _ => unreachable!("no kind {kind}"),
    }
}

/// The line breaks of statements are written `;`.
const STATEMENTS: &str = "~I = @I ¦ ~I += @I ¦ ~I -= @K ¦ ~I *= @I ¦ ~I //= @K ¦ ~I %= @K ¦ ~I, ~I = @I, @I
    ~B = @B ¦ ~P = @P ¦ ~C = @O ¦ ~L = @L ¦ ~L.append(@I) ¦ ~L.insert(1, @I) ¦ ~L.insert(@K, @I) ¦ ~L.pop(@K)
    ~L[@K] = @I ¦ ~N = @N ¦ ~N.append(@L) ¦ ~N.insert(1, @L) ¦ ~N.pop(1) ¦ ~N[1].append(@I) ¦ ~N[@K] = @L
    ~Q.append(@C) ¦ ~Q = @Q ¦ ~S.add(@K) ¦ ~S.remove(@I) ¦ ~S = [@K, @K] ¦ ~S = @S ¦ ~A = @A ¦ ~A = @K
    ~A = [@I, @I, @I] ¦ ~A[@K - 2] = @I ¦ ~G[@O] = @V ¦ ~G[@O] = @V ¦ ~G = @G ¦ ~G = @V ¦ ~G, ~G = @G, @G
    ~L, ~L = @L, @L ¦ if @B {;@X} ¦ if @B {;@X} else if @B {;@X} else {;@X} ¦ I|for $ in @D {;&Y}
    I|for $ in @D {;&Y} ¦ C|for $ in @Q {;&Y} ¦ L|for $ in @N {;&Y} ¦ P|for $ in player {;&Y}
    ~U.add(@O) ¦ ~U.remove(@C) ¦ ~U = cells(@G, @V) ¦ ~U = @U ¦ ~E = @E ¦ ~Z = @Z ¦ ~Z.append('z') ¦ ~Q.pop(1)
    ~Q = cells(@G, @V) ¦ ~L = [$i for $i in @S] ¦ ~H.append(@S) ¦ ~H.pop(1) ¦ C|for $ in @U {;&Y} ¦ C|for $ in @G {;&Y}
    ~M = @M ¦ ~M = @O ¦ ~M = empty ¦ ~L.remove(@I) ¦ ~Q[1] = @C ¦ ~Q.insert(1, @C)
    for $x, $y in @Q {;~I += $x - $y;@Y} ¦ I|for $ in @S {;&Y}
    I|let $ = @I % 4;while $ < 5 and &B {;$ += 1;&Y}";

const LETS: &str = "I|let $ = @I ¦ I|let $ = @I ¦ I|let $: -9..99 = @K ¦ B|let $ = @B ¦ P|let $ = @P ¦ C|let $ = @C
    L|let $ = @L ¦ L|let $: list[5] of int = @L ¦ N|let $ = @N ¦ Q|let $ = @Q ¦ S|let $ = @S ¦ A|let $ = @A
    G|let $ = @G ¦ U|let $ = @U ¦ E|let $ = @E ¦ Z|let $ = @Z ¦ C|let $: cell[cols, rows] = @O
    M|let $: cell? = @M ¦ L|let $: list[30] of int = @L ¦ Q|let $: list[40] of cell = @Q";

const SYMMETRIES: &str = "symmetry mirror(board) ¦ symmetry flip(board), rotate(board) ¦ symmetry sort(xs)
    symmetry sort(row) ¦ symmetry { row = [row[0], row[1], row[-1]] } ¦ symmetry { xs = reversed(xs) }
    symmetry { board, spare = mirror(spare), mirror(board) } ¦ symmetry { n = -n } ¦ symmetry sort(xss)
    symmetry { by[first], by[second] = by[second], by[first] } ¦ symmetry { flag = not flag } ¦ symmetry sort(n, j)";

/// What a grid holds: its type, its marks, its values, and the templates of the kind `F`.
const GRIDS: [(&str, &str, &str, &str); 5] = [
    ("", ".#", "empty filled", "flag"),
    (" of player", ".fs", "empty first second mover", "(@G[@C] == @P)"),
    (" of Piece", ".prkq", "empty pawn rook knight queen", "(@G[@C] == @E)"),
    (
        " of (player, Piece)",
        ".PpRrKkQq",
        "empty (first,pawn) (second,knight) (mover,queen) (who,piece)",
        "(@G[@C].owner == @P) ¦ (@G[@C].kind == @E) ¦ (count(@G, @E) > 1) ¦ line(@G, @P, 2) ¦ (@C in cells(@G, @E))
        (@G[@O].kind in [pawn, queen]) ¦ (@G[@C] == (@P, @E)) ¦ (@G[@C].kind == @G[@C].kind) ¦ (@G[@C].owner == outside)
        connects(@G, @P, @Q, @Q, @W) ¦ ([@G[@C], @G[@O]][1].owner == @P) ¦ C|any(board[$].kind == rook for $ in cells(3, 3))",
    ),
    (
        " of 2..8",
        ".2358",
        "empty 2 5 8 (k+1)",
        "(@G[@O] + 1 > @I) ¦ (@G[@C] in 3..5) ¦ (count(@G, @I) > 0) ¦ (@G[@C] == @I) ¦ (@G[@C] in [empty, 2, @I])
        C|(sum(board[$] for $ in board if board[$] != empty) > 9) ¦ ((@G[@C] if @B else 4) == 5)",
    ),
];

/// The places that can be stored in, each with its kind and the field that it lies in.
const PLACES: [(char, &str, &str); 26] = [
    ('M', "spot", "spot"),
    ('I', "j", "j"),
    ('B', "marks", "marks[@E]"),
    ('Q', "trail", "trail"),
    ('U', "spots", "spots"),
    ('E', "piece", "piece"),
    ('Z', "word", "word"),
    ('H', "bags", "bags"),
    ('G', "boards", "boards[@I % 2 + 1]"),
    ('I', "n", "n"),
    ('I', "m", "m"),
    ('I', "big", "big"),
    ('I', "by", "by[@P, @K]"),
    ('I', "row", "row[@K - 2]"),
    ('B', "flag", "flag"),
    ('P', "who", "who"),
    ('P', "owner", "owner"),
    ('C', "at", "at"),
    ('C', "far", "far"),
    ('L', "xs", "xs"),
    ('N', "xss", "xss"),
    ('Q', "path", "path"),
    ('S', "bag", "bag"),
    ('A', "row", "row"),
    ('G', "board", "board"),
    ('G', "spare", "spare"),
];

/// A name, its type, and what makes a value for it.
type Field<'a> = (&'static str, String, Box<dyn Fn(&mut Rng) -> String + 'a>);

pub struct Sample {
    /// The same declarations several times over, with different start values.
    pub declarations: Vec<String>,
    pub rules: String,
}

#[derive(Clone)]
struct Local {
    kind: char,
    name: String,
    is_mutable: bool,
}

#[derive(Default)]
struct Writer {
    rng: Rng,
    /// The fields that are state. The others are params.
    states: Vec<&'static str>,
    values: Vec<&'static str>,
    /// The templates of the kind `F`.
    facts: &'static str,
    is_square: bool,
    locals: Vec<Local>,
    names: usize,
    /// The statements that only the code in hand may use.
    special: &'static str,
    in_move: bool,
    in_loop: bool,
    /// A byte for each choice still to be made, last first. Changing one changes that part of the program alone.
    steering: Vec<u8>,
}

fn pick<'a>(rng: &mut Rng, options: &'a str) -> &'a str {
    rng.choice(options.split(['¦', '\n']).collect::<Vec<_>>())
        .unwrap()
        .trim()
}

fn list(
    rng: &mut Rng,
    lengths: std::ops::RangeInclusive<usize>,
    item: impl Fn(&mut Rng) -> String,
) -> String {
    format!(
        "[{}]",
        (0..rng.usize(lengths))
            .map(|_| item(rng))
            .collect::<Vec<_>>()
            .join(", ")
    )
}

impl Sample {
    #[cfg(test)]
    pub fn new(seed: u64) -> Self {
        let mut writer = Writer {
            rng: Rng::with_seed(seed),
            ..Writer::default()
        };
        Self {
            declarations: writer.declarations(),
            rules: writer.rules(),
        }
    }

    pub fn steered_by(bytes: &[u8]) -> Self {
        let (seed, rest) = bytes.split_first_chunk().unwrap_or((&[0; 8], bytes));
        let (rng, steering) = (
            Rng::with_seed(u64::from_le_bytes(*seed)),
            rest.iter().rev().copied().collect(),
        );
        let mut writer = Writer {
            rng,
            steering,
            ..Writer::default()
        };
        Self {
            declarations: writer.declarations(),
            rules: writer.rules(),
        }
    }
}

impl Writer {
    fn declarations(&mut self) -> Vec<String> {
        const EXTREMES: &str =
            "9223372036854775807 ¦ -9223372036854775807 - 1 ¦ 4294967296 ¦ -3037000500 ¦ 5 ¦ -1";
        let rng = &mut self.rng;
        let sizes = [
            (1, 1),
            (3, 3),
            (4, 2),
            (1, 9),
            (5, 5),
            (7, 6),
            (8, 8),
            (13, 5),
            (11, 11),
            (70, 2),
            (20, 20),
        ];
        let (cols, rows) = rng.choice(sizes).unwrap();
        let (held, marks, values, facts) = rng.choice(GRIDS).unwrap();
        let has_holes = cols.min(rows) > 2 && rng.bool();
        let is_corner =
            |col, row| has_holes && [1, cols].contains(&col) && [1, rows].contains(&row);
        let held = match has_holes {
            true => format!(
                "{held} within [c for c in cells(cols, rows) if 1 < c.col < cols or 1 < c.row < rows]"
            ),
            false => held.to_owned(),
        };
        self.facts = facts;
        (self.values, self.is_square) = (values.split(' ').collect(), cols == rows);
        let (low, high) = rng
            .choice([
                (0, 3),
                (-4, 11),
                (-100, 100),
                (0, 1000),
                (-70_000, 5_000_000_000),
            ])
            .unwrap();
        let (bounded, room) = (format!("{low}..{high}"), rng.choice([4, 6, 30]).unwrap());
        let item = if rng.bool() { "int" } else { &bounded };
        let int = |rng: &mut Rng| {
            if rng.u8(..8) == 0 {
                rng.i64(low..=high)
            } else {
                rng.i64(0..=3)
            }
            .to_string()
        };
        let cell = |rng: &mut Rng| format!("({}, {})", rng.i64(1..=cols), rng.i64(1..=rows));
        let small = |rng: &mut Rng| list(rng, 0..=3, |rng| rng.u8(1..=3).to_string());
        let pair =
            |rng: &mut Rng| format!("({}, {})", rng.i64(-1..=cols + 1), rng.i64(-1..=rows + 1));
        let picture = |rng: &mut Rng| {
            let (usual, odds) = (
                rng.choice(marks.chars().collect::<Vec<_>>()).unwrap(),
                rng.u8(1..5),
            );
            let mut mark = |col, row| {
                if is_corner(col, row) {
                    '.'
                } else if rng.u8(..odds) == 0 {
                    marks.as_bytes()[rng.usize(..marks.len())] as char
                } else {
                    usual
                }
            };
            format!(
                "\"{}\"",
                (1..=rows)
                    .map(|row| (1..=cols).map(|col| mark(col, row)).collect())
                    .collect::<Vec<String>>()
                    .join("/")
            )
        };
        let members = pick(rng, "1..3 ¦ -2..9 ¦ [3, 1, 70, 2, 0] ¦ 0..80");
        let mut fields: Vec<Field> = vec![
            (
                "n",
                "int".into(),
                Box::new(|rng| rng.i64(-20..20).to_string()),
            ),
            ("m", bounded.clone(), Box::new(int)),
            (
                "k",
                "1..3".into(),
                Box::new(|rng| rng.i64(1..=3).to_string()),
            ),
            (
                "big",
                "int".into(),
                Box::new(|rng| pick(rng, EXTREMES).into()),
            ),
            (
                "flag",
                "bool".into(),
                Box::new(|rng| rng.bool().to_string()),
            ),
            (
                "who",
                "player".into(),
                Box::new(|rng| pick(rng, "first ¦ second").into()),
            ),
            (
                "owner",
                "player?".into(),
                Box::new(|rng| pick(rng, "first ¦ second ¦ empty").into()),
            ),
            ("at", "cell[cols, rows]".into(), Box::new(cell)),
            ("j", "int".into(), Box::new(int)),
            (
                "trail",
                "list[12] of cell[cols, rows]".into(),
                Box::new(|rng| list(rng, 0..=3, cell)),
            ),
            (
                "spots",
                "set of cells(cols, rows)".into(),
                Box::new(|rng| list(rng, 0..=5, cell)),
            ),
            (
                "piece",
                "Piece".into(),
                Box::new(|rng| pick(rng, "pawn ¦ rook ¦ knight ¦ queen").into()),
            ),
            (
                "marks",
                "array[Piece] of bool".into(),
                Box::new(|rng| list(rng, 4..=4, |rng| rng.bool().to_string())),
            ),
            (
                "word",
                "list[9] of letter".into(),
                Box::new(|rng| list(rng, 0..=3, |rng| pick(rng, "'a' ¦ 'b' ¦ 'я'").into())),
            ),
            (
                "bags",
                format!("list[4] of set of {members}"),
                Box::new(|rng| list(rng, 0..=2, small)),
            ),
            (
                "boards",
                format!("array[2] of grid[cols, rows]{held}"),
                Box::new(|rng| list(rng, 2..=2, picture)),
            ),
            ("far", "cell".into(), Box::new(pair)),
            (
                "spot",
                "cell[cols, rows]?".into(),
                Box::new(|rng| {
                    if rng.bool() {
                        cell(rng)
                    } else {
                        "empty".into()
                    }
                }),
            ),
            (
                "xs",
                format!("list[{room}] of {item}"),
                Box::new(|rng| list(rng, 0..=4, int)),
            ),
            (
                "xss",
                format!("list[4] of list[{room}] of {item}"),
                Box::new(|rng| list(rng, 0..=3, |rng| list(rng, 0..=3, int))),
            ),
            (
                "path",
                format!("list[{room}] of cell"),
                Box::new(|rng| list(rng, 0..=3, pair)),
            ),
            ("bag", format!("set of {members}"), Box::new(small)),
            (
                "row",
                format!("array[-1..1] of {item}"),
                Box::new(|rng| list(rng, 3..=3, int)),
            ),
            (
                "by",
                format!("array[player, 3] of {item}"),
                Box::new(|rng| list(rng, 2..=2, |rng| list(rng, 3..=3, int))),
            ),
            (
                "board",
                format!("grid[cols, rows]{held}"),
                Box::new(picture),
            ),
            (
                "spare",
                format!("grid[cols, rows]{held}"),
                Box::new(picture),
            ),
        ];
        rng.shuffle(&mut fields);
        let share = rng.u8(1..=8);
        self.states = fields
            .iter()
            .map(|field| field.0)
            .filter(|&name| name == "n" || rng.u8(..10) < share)
            .collect();
        let head = format!(
            "const cols = {cols}\nconst rows = {rows}\nenum Piece {{ pawn, rook, knight, queen }}\n"
        );
        let mut declare = |(name, ty, value): &Field| {
            format!(
                "{} {name}: {ty} = {}\n",
                if self.states.contains(name) {
                    "state"
                } else {
                    "param"
                },
                value(rng)
            )
        };
        (0..8)
            .map(|_| head.clone() + &fields.iter().map(&mut declare).collect::<String>())
            .collect()
    }

    fn rules(&mut self) -> String {
        let local = |kind, name: &str| Local {
            kind,
            name: name.into(),
            is_mutable: false,
        };
        self.locals = vec![local('I', "given"), local('L', "items")];
        self.special = "if @B { return @I }";
        let mut text = self.fill(
            "fn f(given: int, items: list[999] of int) {;@Xreturn @I;};",
            2,
        );
        self.special = "if @B { return @L }";
        text += &self.fill(
            "fn h(items: list[999] of int, given: int) {;@Xreturn @L;};",
            2,
        );
        let is_scoring = self.rng.u8(..3) == 0;
        (self.locals, self.in_move) = (Vec::new(), true);
        self.special = if is_scoring {
            "require @B ¦ gain @I ¦ if @B { again }"
        } else {
            "require @B ¦ n = @I"
        };
        for index in 0..self.rng.usize(1..=2) {
            let moves = "{;@X} ¦ when @B {;@X} ¦ when stuck or @B {;@X} ¦ I|($ in @D) {;&X} ¦ L|($ in @N) {;&X}
                I|($ in @D, $b in &D) when &B {;&X} ¦ C|($ in @Q) when &B {;&X} ¦ {;n = @I;} ¦ {;require @B;}
                I|(when @B, let $ = @I, $b in &D, when &B) {;&X} ¦ L|($b in @D, let $ = @L, when &B) when &B {;&X}";
            let template = pick(&mut self.rng, moves);
            text += &format!("move go{index} {}\n", self.fill(template, 3));
        }
        let ends = match is_scoring {
            true => {
                "end when @B and @B: @P scores @I ¦ end when stuck: mover scores @I ¦ end when n == 5: draw"
            }
            false => {
                "end when @B and @B: @P wins ¦ end when stuck and @B: @P loses ¦ end when stuck: draw ¦ end when n == 5: draw"
            }
        };
        for options in [ends, "estimate @I ¦ "] {
            let template = pick(&mut self.rng, options);
            text += &(self.fill(template, 3) + "\n");
        }
        let symmetry = pick(&mut self.rng, SYMMETRIES);
        let mut words = symmetry.split(|letter: char| !letter.is_alphabetic());
        if words
            .all(|word| self.states.contains(&word) || PLACES.iter().all(|place| place.1 != word))
        {
            text += symmetry;
        }
        text
    }

    fn fill(&mut self, template: &str, depth: u32) -> String {
        self.names += 1;
        let name = format!("v{}_", self.names);
        let (bound, template) = template.split_once('|').unwrap_or(("", template));
        let (mut text, mut letters) = (String::new(), template.chars());
        while let Some(letter) = letters.next() {
            let outer = self.locals.len();
            if letter == '&' {
                self.locals.extend(bound.chars().map(|kind| Local {
                    kind,
                    name: name.clone(),
                    is_mutable: false,
                }));
            }
            match letter {
                '$' => text += &name,
                ';' => text.push('\n'),
                '@' | '&' => text += &self.grow(letters.next().unwrap(), depth.saturating_sub(1)),
                '~' => text += &self.place(letters.next().unwrap()),
                _ => text.push(letter),
            }
            self.locals.truncate(outer);
        }
        text
    }

    fn grow(&mut self, kind: char, depth: u32) -> String {
        if let Some(byte) = self.steering.pop() {
            self.rng
                .seed(u64::from(byte) << 32 | self.steering.len() as u64);
        }
        match kind {
            'X' | 'Y' => return self.block(kind == 'Y', depth),
            'V' => return self.rng.choice(&self.values).unwrap().to_string(),
            'F' => {
                let template = pick(&mut self.rng, self.facts);
                return self.fill(template, depth);
            }
            'T' if self.is_square => {
                return format!("{}(board)", pick(&mut self.rng, "rotate ¦ transpose"));
            }
            'T' => return "board".into(),
            _ => {}
        }
        let is_leaf = depth == 0 || self.rng.u8(..4) == 0;
        let locals: Vec<_> = self
            .locals
            .iter()
            .filter(|local| local.kind == kind)
            .collect();
        if let Some(local) = self
            .rng
            .choice(locals)
            .filter(|_| is_leaf && self.rng.u8(..3) > 0)
        {
            return local.name.clone();
        }
        let template = pick(&mut self.rng, templates(kind)[usize::from(!is_leaf)]);
        let recurses = !self.in_move && (template.starts_with("f(") || template.starts_with("h("));
        if recurses {
            self.grow(kind, depth)
        } else {
            self.fill(template, depth)
        }
    }

    fn places(&self, kind: char) -> Vec<String> {
        let fields = PLACES
            .iter()
            .filter(|place| self.in_move && place.0 == kind && self.states.contains(&place.1));
        let locals = self
            .locals
            .iter()
            .filter(|local| local.kind == kind && local.is_mutable);
        fields
            .map(|place| place.2.to_owned())
            .chain(locals.map(|local| local.name.clone()))
            .collect()
    }

    fn place(&mut self, kind: char) -> String {
        let places = self.places(kind);
        let place = self.rng.choice(places).unwrap();
        self.fill(&place, 1)
    }

    fn block(&mut self, is_loop: bool, depth: u32) -> String {
        let (was_in_loop, mut text) = (self.in_loop, String::new());
        self.in_loop |= is_loop;
        for _ in 0..self.rng.u32(1..=2 + depth) {
            let options = match self.rng.u8(..10) {
                0..2 => LETS,
                2 => self.special,
                3 if self.in_loop => "if @B { break } ¦ if @B { continue }",
                _ => STATEMENTS,
            };
            let template = loop {
                let template = pick(&mut self.rng, options);
                let has_places = template
                    .split('~')
                    .skip(1)
                    .all(|rest| !self.places(rest.as_bytes()[0] as char).is_empty());
                match (has_places, depth == 0 && template.contains(';')) {
                    (true, false) => break template,
                    _ if self.rng.u8(..20) == 0 => break "let $ = @I",
                    _ => {}
                }
            };
            let name = format!("v{}_", self.names + 1);
            let expression_depth = self.rng.u32(2..=3);
            text += &(self.fill(
                template,
                if template.contains(';') {
                    depth
                } else {
                    expression_depth
                },
            ) + "\n");
            if options == LETS {
                self.locals.push(Local {
                    kind: template.as_bytes()[0] as char,
                    name,
                    is_mutable: true,
                });
            }
        }
        self.in_loop = was_in_loop;
        text
    }
}
