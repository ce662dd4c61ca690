//! Lists of folders, as people write them on any system.

use super::Syzygy;

impl Syzygy {
    /// The folders of a list in which `;` or `:` stands between them. The colon of a Windows drive,
    /// as in `C:\tables`, is part of its folder.
    pub fn split_folders(list: &str) -> Vec<&str> {
        let (mut folders, mut start) = (Vec::new(), 0);
        for (at, mark) in list.match_indices([';', ':']) {
            let name = list[start..at].trim_start().trim_start_matches(r"\\?\");
            let is_drive = mark == ":"
                && matches!(name.as_bytes(), [letter] if letter.is_ascii_alphabetic())
                && list[at + 1..].starts_with(['\\', '/']);
            if !is_drive {
                folders.push(&list[start..at]);
                start = at + 1;
            }
        }
        folders.push(&list[start..]);
        folders.into_iter().map(str::trim).filter(|folder| !folder.is_empty()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_any_system_is_split_between_its_folders() {
        let cases: [(_, &[_]); 6] = [
            ("/tb/345:/tb/6:", &["/tb/345", "/tb/6"]),
            ("/tb/345; /tb/6", &["/tb/345", "/tb/6"]),
            (r"C:\my tables;d:/tb;", &[r"C:\my tables", "d:/tb"]),
            (r"C:\tb:D:\tb", &[r"C:\tb", r"D:\tb"]),
            (r"\\nas\tb;\\?\C:\tb", &[r"\\nas\tb", r"\\?\C:\tb"]),
            ("a:b", &["a", "b"]),
        ];
        for (list, folders) in cases {
            assert_eq!(Syzygy::split_folders(list), folders);
        }
    }
}
