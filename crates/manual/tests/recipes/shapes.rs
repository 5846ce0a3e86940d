use crate::game::*;

mod spawn {
    use super::*;
    recipe!("shapes.spawn");

    #[test]
    fn each_shape_is_where_its_comment_says() {
        let mut game = Game::new();
        game.run(spawn);
        game.update();
        let counts = [(0.0, 0.0), (180.0, 25.0), (0.0, 45.0), (-50.0, -30.0)]
            .map(|(x, y)| game.count_at(x, y));
        assert_eq!(counts, [4, 1, 1, 1]);
    }
}

mod level {
    use super::*;
    recipe!("shapes.spawn_level");

    #[test]
    fn each_shape_is_where_its_comment_says() {
        let mut game = Game::new();
        game.run(spawn_level);
        game.update();
        let inside =
            [(0.0, 17.0), (60.0, 22.0), (110.0, 0.0), (-60.0, 33.0), (0.0, 71.0), (0.0, -61.0)];
        assert_eq!(inside.map(|(x, y)| game.count_at(x, y)), [1; 6]);
        let outside = [(0.0, 19.0), (90.0, 0.0), (-60.0, 36.0), (-81.0, 0.0), (0.0, -63.0)];
        assert_eq!(outside.map(|(x, y)| game.count_at(x, y)), [0; 5]);
    }
}
