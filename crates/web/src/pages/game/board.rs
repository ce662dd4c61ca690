//! The board. `game.js` changes only which piece each square shows, and which squares are marked.

use maud::{Markup, PreEscaped, html};
use rokade_chess::{Color, Square};

use super::plies::{Ply, place};

pub(super) fn board(ply: &Ply) -> Markup {
    let (mut squares, marked) = (Vec::from_iter((0..64).map(Square::from_index)), ply.marked());
    squares.sort_by_key(|&square| place(square));
    html! {
        (PreEscaped(include_str!("../../assets/pieces.svg")))
        div #board role="img" aria-label={ "The position " (ply.position) } {
            @for square in squares {
                @let is_dark = (square.file() + square.rank()) % 2 == 0;
                @let letter = ply.position.piece_at(square).map_or('-', |(color, piece)| match color {
                    Color::White => piece.letter().to_ascii_uppercase(),
                    Color::Black => piece.letter().to_ascii_lowercase(),
                });
                svg.dark[is_dark].marked[marked.contains(&place(square))] viewBox="0 0 100 100" {
                    @if square.file() == 0 { text x="5" y="22" { (square.rank() + 1) } }
                    @if square.rank() == 0 { text x="82" y="95" { (char::from(b'a' + square.file())) } }
                    use href={ "#piece-" (letter) } {}
                }
            }
        }
    }
}
